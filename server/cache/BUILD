load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "cache",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/catalog:__pkg__",
        "//server/formats:__pkg__",
        "//server/languages:__pkg__",
        "//server/testing:__pkg__",
    ],
    deps = ["//server/text"],
)

assay_test(
    name = "cache_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":cache",
        "//server/testing:basics",
    ],
)
