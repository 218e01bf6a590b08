load("//tools/build:cc.bzl", "assay_library")

assay_library(
    name = "plugin",
    srcs = [
        "description.cc",
        "description.h",
        "host.cc",
        "host.h",
        "plugin.cc",
        "process.cc",
        "process.h",
    ],
    hdrs = [
        "limits.h",
        "plugin.h",
    ],
    visibility = ["//server/problems:__pkg__"],
    deps = [
        "//proto:solver",
        "//server/compare",
        "//server/os:host",
        "//server/os:pool",
        "//server/os:process_tree",
        "//server/os:subprocess",
        "//server/problems:id",
        "//server/problems:limits",
        "//server/problems:problem",
        "//server/text:sha256",
        "//server/wire:time",
    ],
)
