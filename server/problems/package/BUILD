load("//tools/build:cc.bzl", "assay_library")

assay_library(
    name = "package",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["load.h"],
    ),
    hdrs = ["load.h"],
    # It waits for files and programs, and this shortens its compile time by a third.
    copts = ["-O1"],
    visibility = ["//server/problems:__pkg__"],
    deps = [
        "//server/compare",
        "//server/problems:jury",
        "//server/problems:limits",
        "//server/text:suggest",
        "@env//:archive",
        "@env//:pugixml",
        "@env//:re2",
        "@env//:simdutf",
        "@env//:yaml",
    ],
)
