load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

assay_library(
    name = "inputs",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "*_fuzzer.cc",
        ],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/analysis:__pkg__",
        "//server/harden:__pkg__",
    ],
    deps = [
        "//server/status",
    ],
)

assay_test(
    name = "inputs_test",
    srcs = glob(["*_test.cc"]),
    deps = [":inputs"],
)

assay_fuzzer(
    name = "shape_fuzzer",
    deps = [":inputs"],
)
