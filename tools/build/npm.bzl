"""Installs the packages of a package-lock.json with the host's npm."""

def _npm_modules(context):
    for label in (context.attr.package, context.attr.lock):
        context.file(label.name.split("/")[-1], context.read(label), executable = False)
    result = context.execute(["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"])
    if result.return_code != 0:
        fail("The tests need Node.js with npm, and `npm ci` failed: " + result.stderr)

    # A test finds node_modules beside this file, so that thousands of files need not be inputs.
    context.file("BUILD", 'exports_files(["package.json"])')

npm_modules = repository_rule(
    implementation = _npm_modules,
    attrs = {"lock": attr.label(), "package": attr.label()},
)
