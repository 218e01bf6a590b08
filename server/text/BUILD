load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "text",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    deps = [
        "//server/os",
        "@env//:crypto",
        "@env//:simdutf",
    ],
)

assay_test(
    name = "text_test",
    deps = [":text"],
)
