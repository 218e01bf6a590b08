"""C++ rules with the project's warnings. Generated code uses rules_cc directly."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_WARNINGS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Werror",
    # Leaving a field out of a designated initializer is how options get their defaults.
    "-Wno-missing-field-initializers",
]

def assay_library(name, copts = [], **attrs):
    cc_library(name = name, copts = _WARNINGS + copts, linkstatic = True, **attrs)

def assay_binary(name, copts = [], **attrs):
    cc_binary(name = name, copts = _WARNINGS + copts, **attrs)

def assay_test(name, src = None, deps = [], **attrs):
    """A GoogleTest binary from NAME.cc."""
    cc_test(
        name = name,
        srcs = [src or name + ".cc"],
        # Assertions are slow to optimise, and the code under test is optimised anyway.
        copts = _WARNINGS + ["-O0", "-U_FORTIFY_SOURCE"],
        linkstatic = True,
        deps = deps + ["@env//:gtest"],
        **attrs
    )

def assay_test_with_postgres(name, deps):
    """The same, run beside a PostgreSQL server of its own."""
    assay_test(name = name + "_binary", src = name + ".cc", deps = deps, tags = ["manual"])
    native.sh_test(
        name = name,
        srcs = ["//tools:scratch-postgres"],
        args = ["run", "$(rootpath %s_binary)" % name],
        data = [name + "_binary"],
    )

def assay_fuzzer(name, deps):
    """A libFuzzer binary from NAME.cc, which links only under --config=fuzz."""
    assay_binary(
        name = name,
        srcs = [name + ".cc"],
        linkopts = ["-fsanitize=fuzzer"],
        tags = ["fuzzer", "manual"],
        testonly = True,
        deps = deps,
    )
