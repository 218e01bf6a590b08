load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "text",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "*_test.cc",
            "command_line.cc",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["command_line.h"],
    ),
    deps = [
        "//server/os",
        "@env//:crypto",
        "@env//:simdutf",
    ],
)

# Apart from the rest, whose users do not all need RE2.
assay_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "@env//:absl",
        "@env//:re2",
    ],
)

assay_test(
    name = "text_test",
    deps = [":text"],
)
