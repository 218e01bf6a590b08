load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "time",
    hdrs = ["time.h"],
    deps = [
        "@env//:absl",
        "@env//:protobuf",
    ],
)

assay_library(
    name = "error",
    hdrs = ["error.h"],
    deps = [
        "//proto:error",
        "//server/status",
        "//server/text:escape",
    ],
)

assay_library(
    name = "enum_words",
    hdrs = ["enum_words.h"],
    deps = ["@env//:absl"],
)
