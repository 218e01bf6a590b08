load("//tools/build:cc.bzl", "assay_binary", "assay_fuzzer", "assay_library", "assay_test")

package(default_visibility = ["//visibility:public"])

exports_files([
    "conformance_test.sh",
    "plugin.mk",
])

filegroup(
    name = "headers",
    srcs = [
        "random.h",
        "reader.h",
        "solver.h",
        "writer.h",
    ],
)

assay_library(
    name = "sdk",
    srcs = [
        "random.cc",
        "reader.cc",
        "solver.cc",
        "writer.cc",
    ],
    hdrs = [":headers"],
    deps = ["@env//:absl"],
    alwayslink = True,  # The shared library must have what only plugins call.
)

assay_library(
    name = "protocol",
    srcs = ["protocol.cc"],
    hdrs = ["protocol.h"],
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
    linkopts = ["-Wl,-soname,libassay_sdk.so"],
    linkshared = True,
    deps = [":main"],
)

assay_test(
    name = "sdk_test",
    deps = [":protocol"],
)

assay_fuzzer(
    name = "reader_fuzzer",
    deps = [":sdk"],
)
