load("//solvers/sdk:plugin.bzl", "embedded_sources")
load("//tools/build:cc.bzl", "assay_binary", "assay_fuzzer", "assay_library", "assay_test")

package(default_visibility = ["//visibility:public"])

exports_files([
    "conformance_test.sh",
    "embed_sources.sh",
    "parity_plugin.py",
    "plugin.mk",
])

# In these two lists, each header needs only those before it.
PUBLIC_HEADERS = [
    # do not sort
    "writer.h",
    "random.h",
    "reader.h",
    "description.h",
    "solver.h",
]

PRIVATE_HEADERS = [
    # do not sort
    "text.h",
    "misuse.h",
    "plain_decimal.h",
    "cpu_stopwatch.h",
    "large_stack.h",
    "read_error.h",
    "reader_hooks.h",
    "bounds_log.h",
    "canonical_text.h",
    "transcript.h",
    "conversation.h",
]

CORE = [
    "bounds_log.cc",
    "conversation.cc",
    "cpu_stopwatch.cc",
    "large_stack.cc",
    "random.cc",
    "random_structures.cc",
    "read_error.cc",
    "reader.cc",
    "reader_structures.cc",
    "solver.cc",
    "transcript.cc",
    "writer.cc",
]

filegroup(
    name = "headers",
    srcs = PUBLIC_HEADERS,
)

filegroup(
    name = "python",
    srcs = glob(["python/assay_sdk/*.py"]) + ["python/assay_sdk/py.typed"],
)

assay_library(
    name = "sdk",
    srcs = CORE,
    hdrs = PUBLIC_HEADERS + PRIVATE_HEADERS,
    alwayslink = True,  # The shared library must have what only plugins call.
)

# The SDK as two files, which go with a plugin's source into an exported package.
genrule(
    name = "exported_header",
    srcs = PUBLIC_HEADERS,
    outs = ["assay_sdk.h"],
    cmd = "grep -hv '^#include \"' $(SRCS) > $@",
)

genrule(
    name = "exported_source",
    srcs = PRIVATE_HEADERS + ["kattis.h"] + CORE + ["kattis.cc"],
    outs = ["assay_sdk.cc"],
    cmd = "(echo '#include \"assay_sdk.h\"'; grep -hv '^#include \"' $(SRCS)) > $@",
)

embedded_sources(
    name = "sdk_sources",
    srcs = [
        "assay_sdk.cc",
        "assay_sdk.h",
    ],
    symbol = "assay_sdk_sources",
)

assay_library(
    name = "protocol",
    srcs = [
        "child_process.cc",
        "child_process.h",
        "describe.cc",
        "describe.h",
        "protocol.cc",
        "sources.cc",
        "sources.h",
        "valid_utf8.h",
    ],
    hdrs = ["protocol.h"],
    visibility = ["//visibility:private"],
    deps = [
        ":sdk",
        ":sdk_sources",
        "//proto:solver",
        "@env//:absl",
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
    deps = [
        ":sdk",
        "@env//:absl",
    ],
)
