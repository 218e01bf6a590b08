load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    deps = ["//server/os:file"],
)

assay_library(
    name = "content",
    srcs = ["content.cc"],
    hdrs = ["content.h"],
    deps = [":source"],
)

assay_library(
    name = "decode",
    srcs = ["decode.cc"],
    hdrs = ["decode.h"],
    deps = [
        ":source",
        "@env//:simdutf",
    ],
)

assay_library(
    name = "escape",
    srcs = ["escape.cc"],
    hdrs = ["escape.h"],
    deps = [
        "@env//:absl",
        "@env//:simdutf",
    ],
)

assay_library(
    name = "sha256",
    srcs = ["sha256.cc"],
    hdrs = ["sha256.h"],
    deps = [
        ":content",
        "@env//:crypto",
    ],
)

assay_library(
    name = "suggest",
    srcs = ["suggest.cc"],
    hdrs = ["suggest.h"],
    deps = ["@env//:absl"],
)

assay_test(
    name = "text_test",
    deps = [
        ":decode",
        ":escape",
        ":sha256",
        ":suggest",
    ],
)
