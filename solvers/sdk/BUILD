load("//tools/build:cc.bzl", "assay_binary", "assay_fuzzer", "assay_library", "assay_test")

package(default_visibility = ["//visibility:public"])

exports_files([
    "conformance_test.sh",
    "parity_plugin.py",
    "plugin.mk",
])

filegroup(
    name = "headers",
    srcs = [
        "description.h",
        "random.h",
        "reader.h",
        "solver.h",
        "writer.h",
    ],
)

filegroup(
    name = "python",
    srcs = glob(["python/assay_sdk/*.py"]) + ["python/assay_sdk/py.typed"],
)

assay_library(
    name = "sdk",
    srcs = [
        "bounds_log.cc",
        "bounds_log.h",
        "canonical_text.h",
        "conversation.cc",
        "conversation.h",
        "cpu_stopwatch.cc",
        "plain_decimal.h",
        "random.cc",
        "random_structures.cc",
        "read_error.cc",
        "read_error.h",
        "reader.cc",
        "reader_hooks.h",
        "reader_structures.cc",
        "solver.cc",
        "transcript.cc",
        "writer.cc",
    ],
    hdrs = [
        "cpu_stopwatch.h",
        "misuse.h",
        "transcript.h",
        ":headers",
    ],
    deps = ["@env//:absl"],
    alwayslink = True,  # The shared library must have what only plugins call.
)

assay_library(
    name = "protocol",
    srcs = [
        "child_process.cc",
        "child_process.h",
        "describe.cc",
        "describe.h",
        "large_stack.cc",
        "protocol.cc",
        "valid_utf8.h",
    ],
    hdrs = [
        "large_stack.h",
        "protocol.h",
    ],
    visibility = ["//visibility:private"],
    deps = [
        ":sdk",
        "//proto:solver",
    ],
)

assay_library(
    name = "main",
    srcs = ["main.cc"],
    deps = [":protocol"],
    alwayslink = True,
)

# For plugins that are built against an installation, without Bazel.
assay_binary(
    name = "libassay_sdk.so",
    srcs = ["release_1.cc"],
    linkopts = [
        "-Wl,-soname,libassay_sdk.so",
        # It must come before the libraries. Each one that is loaded makes every fork slower.
        "-Wl,--as-needed",
    ],
    linkshared = True,
    deps = [":main"],
)

assay_test(
    name = "sdk_test",
    srcs = glob(["*_test.cc"]),
    deps = [":protocol"],
)

assay_binary(
    name = "parity_plugin",
    testonly = True,
    srcs = ["parity_plugin.cc"],
    deps = [":main"],
)

assay_fuzzer(
    name = "reader_fuzzer",
    deps = [":sdk"],
)
