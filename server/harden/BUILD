load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

assay_library(
    name = "mutations",
    srcs = ["mutations.cc"],
    hdrs = ["mutations.h"],
    deps = ["@env//:absl"],
)

assay_library(
    name = "harden",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "mutations*.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["mutations.h"],
    ),
    visibility = ["//server/worker:__pkg__"],
    deps = [
        ":mutations",
        "//proto:errand",
        "//server/analysis",
        "//server/inputs",
        "//server/judging",
        "//server/jury",
    ],
)

assay_test(
    name = "harden_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":harden",
        ":mutations",
    ],
)

assay_fuzzer(
    name = "mutations_fuzzer",
    deps = [":mutations"],
)
