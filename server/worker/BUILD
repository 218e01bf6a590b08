load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "worker",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//server/service:__pkg__"],
    deps = [
        "//server/analysis",
        "//server/catalog",
        "//server/harden",
        "//server/judging",
        "//server/log",
        "//server/metrics",
        "//server/queue",
    ],
)

assay_test(
    name = "worker_test",
    srcs = glob(["*_test.cc"]),
    deps = [":worker"],
)
