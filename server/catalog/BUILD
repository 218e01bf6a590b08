load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "catalog",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["*_test_base.h"],
    ),
    visibility = [
        "//server/service:__pkg__",
        "//server/worker:__pkg__",
    ],
    deps = [
        "//proto:problem_edits",
        "//server/cache",
        "//server/db",
        "//server/task",
    ],
)

assay_test(
    name = "catalog_test",
    srcs = glob(["**/*_test.cc"]) + ["catalog_test_base.h"],
    deps = [
        ":catalog",
        "//server/testing:fakes",
    ],
)
