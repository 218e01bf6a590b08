"""End-to-end tests, which drive the built program from Python."""

def end_to_end_test(name, data = [], **attrs):
    """Runs pytest on NAME.py, with the built tree as $ASSAY_PREFIX."""
    native.sh_test(
        name = name,
        timeout = "long",
        srcs = ["//tools/build:pytest.sh"],
        args = ["$(rootpath //:prefix)", "$(rootpath %s.py)" % name],
        data = data + [name + ".py", "cluster.py", "conftest.py", "credentials.py", "harness.py", "http_client.py", "packages.py", "//:prefix", "//testdata", "//tools:scratch-postgres"],
        **attrs
    )
