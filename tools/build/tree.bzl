"""Lays files out as one folder."""

def _tree_impl(ctx):
    tree = ctx.actions.declare_directory(ctx.label.name)
    arguments = ctx.actions.args()
    for target, folder in ctx.attr.files.items():
        for file in target.files.to_list():
            arguments.add_all([file.path, tree.path + "/" + folder])
    ctx.actions.run_shell(
        inputs = ctx.files.files,
        outputs = [tree],
        arguments = [arguments],
        # Copies, because the program finds its other files from its own real path.
        command = 'set -e; while (($#)); do mkdir -p "$2"; cp -L "$1" "$2"; shift 2; done',
        mnemonic = "Tree",
        execution_requirements = {"no-cache": "1"},
    )
    return DefaultInfo(files = depset([tree]), runfiles = ctx.runfiles([tree]))

tree = rule(
    implementation = _tree_impl,
    attrs = {"files": attr.label_keyed_string_dict(
        allow_files = True,
        doc = "The folder that each target's files go into.",
    )},
)
