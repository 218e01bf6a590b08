load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "plugins",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = ["//server/service:__pkg__"],
    deps = [
        "//proto:solver",
        "//server/compare",
        "//server/task",
    ],
)

assay_test(
    name = "plugins_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [":plugins"],
)
