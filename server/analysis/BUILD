load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "analysis",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/harden:__pkg__",
        "//server/worker:__pkg__",
    ],
    deps = [
        "//proto:problem_service",
        "//server/inputs",
        "//server/judging",
        "//server/jury",
        "//server/wire:enum_words",
    ],
)

assay_test(
    name = "analysis_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":analysis",
        "//server/testing:fakes",
    ],
)
