load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "jury",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/analysis:__pkg__",
        "//server/formats:__pkg__",
        "//server/harden:__pkg__",
        "//server/judging:__pkg__",
    ],
    deps = [
        "//server/languages",
        "//server/task",
        "@env//:pugixml",
        "@env//:re2",
    ],
)

assay_test(
    name = "jury_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":jury",
        "//server/testing:fakes",
    ],
)
