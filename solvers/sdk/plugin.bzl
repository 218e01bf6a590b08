"""The rule for a C++ plugin."""

load("//tools/build:cc.bzl", "assay_binary", "assay_library")

def assay_plugin(name, srcs):
    """Builds the plugin of one problem, and tests that it agrees with itself and its solutions/.

    Declares :plugin, the executable; :solver, a library for the problem's own tests; and
    :conformance_test.

    Args:
      name: the problem's id.
      srcs: sources that define assay::sdk::DefineSolver.
    """
    assay_library(
        name = "solver",
        srcs = srcs,
        visibility = ["//tools/bench:__pkg__"],
        deps = [Label("//solvers/sdk")],
    )

    # The folder holds nothing else, so it can be given to --problems.
    executable = "plugins/" + name
    assay_binary(name = executable, deps = [":solver", Label("//solvers/sdk:main")])
    native.alias(name = "plugin", actual = executable, visibility = ["//visibility:public"])

    prefix = Label("//:prefix")
    solutions = native.glob(["solutions/*/*"], allow_empty = True)
    native.sh_test(
        name = "conformance_test",
        srcs = [Label("//solvers/sdk:conformance_test.sh")],
        args = ["$(rootpath %s)" % prefix, "$(rootpath :plugin)"] +
               (["--solutions", native.package_name() + "/solutions"] if solutions else []),
        data = [prefix, ":plugin"] + solutions,
    )
