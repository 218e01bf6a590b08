load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "judging",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/analysis:__pkg__",
        "//server/cli:__pkg__",
        "//server/harden:__pkg__",
        "//server/service:__pkg__",
        "//server/worker:__pkg__",
    ],
    deps = [
        "//proto:judge_service",
        "//server/compare",
        "//server/jury",
        "//server/languages",
        "//server/task",
        "//server/timing",
        "@env//:re2",
    ],
)

assay_test(
    name = "judging_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":judging",
        "//server/testing:fakes",
    ],
)
