load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "languages",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/formats:__pkg__",
        "//server/judging:__pkg__",
        "//server/jury:__pkg__",
        "//server/service:__pkg__",
        "//server/testing:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        "//proto:language",
        "//proto:submission",
        "//server/cache",
        "//server/sandbox:runner",
        "//server/wire:time",
        "@env//:iconv",
        "@env//:re2",
    ],
)

filegroup(
    name = "definitions",
    srcs = glob(["definitions/*"]),
    visibility = ["//:__pkg__"],
)

assay_test(
    name = "languages_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":languages",
        "//server/testing:fakes",
    ],
)
