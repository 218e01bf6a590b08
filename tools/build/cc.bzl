"""C++ rules with the project's warnings. Generated code uses rules_cc directly."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_WARNINGS = [
    "-Wall",
    "-Wextra",
    "-Wshadow",
    "-Werror",
    # Leaving a field out of a designated initializer is how options get their defaults.
    "-Wno-missing-field-initializers",
    # It takes the files that _combined includes for headers.
    "-Wno-subobject-linkage",
]

def _combined(name, srcs, deps, testonly):
    """Returns `srcs` and `deps` with all .cc files as one translation unit.

    Most of a file's compile time goes to the headers and templates of Abseil, Protocol Buffers and
    the standard library, which a target thus pays for once. The price is that its files must not
    reuse a private name.
    """
    parts = [src for src in srcs if src.endswith(".cc")]
    if len(parts) < 2:
        return srcs, deps
    native.genrule(
        name = name + "_combine",
        outs = [name + "_combined.cc"],
        tags = ["combine"],
        cmd = "printf '#include \"%s/%%s\"  // NOLINT\\n' %s > $@" % (native.package_name(), " ".join(parts)),
    )
    cc_library(name = name + "_parts", textual_hdrs = parts, testonly = testonly)
    return [src for src in srcs if src not in parts] + [name + "_combined.cc"], deps + [name + "_parts"]

def assay_library(name, srcs = [], deps = [], copts = [], combine = True, testonly = False, **attrs):
    if combine:
        srcs, deps = _combined(name, srcs, deps, testonly)
    cc_library(name = name, srcs = srcs, deps = deps, copts = _WARNINGS + copts, linkstatic = True, testonly = testonly, **attrs)

def assay_binary(name, srcs = [], deps = [], copts = [], testonly = False, **attrs):
    srcs, deps = _combined(name, srcs, deps, testonly)
    cc_binary(name = name, srcs = srcs, deps = deps, copts = _WARNINGS + copts, testonly = testonly, **attrs)

def assay_test(name, srcs = None, deps = [], **attrs):
    """A GoogleTest binary, by default from NAME.cc."""
    srcs, deps = _combined(name, srcs or [name + ".cc"], deps, True)
    cc_test(
        name = name,
        srcs = srcs,
        # Assertions are slow to optimise, and the code under test is optimised anyway.
        copts = _WARNINGS + ["-O0", "-U_FORTIFY_SOURCE"],
        linkstatic = True,
        deps = deps + ["@env//:gtest"],
        **attrs
    )

def assay_test_with_postgres(name, deps, srcs = None):
    """The same, run beside a PostgreSQL server of its own."""
    assay_test(name = name + "_binary", srcs = srcs or [name + ".cc"], deps = deps, tags = ["manual"])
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
