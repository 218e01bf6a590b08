"""The rule for a C++ plugin."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build:cc.bzl", "assay_binary", "assay_library")

def embedded_sources(name, srcs, symbol):
    """A library that has the text of `srcs` at `symbol`, as embed_sources.sh describes."""
    script = Label("//solvers/sdk:embed_sources.sh")
    native.genrule(
        name = name + "_assembly",
        srcs = srcs,
        outs = [name + ".s"],
        cmd = "$(location %s) %s $(SRCS) > $@" % (script, symbol),
        tools = [script],
    )
    cc_library(name = name, srcs = [name + ".s"], additional_compiler_inputs = srcs, linkstatic = True, alwayslink = True)

def assay_plugin(name, srcs):
    """Builds the plugin of one problem, and tests that it agrees with itself and its solutions/.

    Declares :plugin, the executable; :solver, a library for the problem's own tests; and
    :conformance_test.

    Args:
      name: the problem's id.
      srcs: the file that defines assay::sdk::DefineSolver, and then any others.
    """
    assay_library(
        name = "solver",
        srcs = srcs,
        visibility = ["//tools/bench:__pkg__"],
        deps = [Label("//solvers/sdk")],
    )

    embedded_sources(name = "sources", srcs = srcs, symbol = "assay_plugin_sources")

    # The folder holds nothing else, so it can be given to --problems.
    executable = "plugins/" + name
    assay_binary(name = executable, deps = [":solver", ":sources", Label("//solvers/sdk:main")])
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
