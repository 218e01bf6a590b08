load("//tools/build:cc.bzl", "assay_library")

assay_library(
    name = "log",
    srcs = ["log.cc"],
    hdrs = ["log.h"],
    visibility = ["//server:__subpackages__"],
    deps = [
        "//server/os",
        "//server/text",
    ],
)
