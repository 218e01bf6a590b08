load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = ["//server/service:__pkg__"])

assay_library(
    name = "check",
    srcs = ["check.cc"],
    hdrs = ["check.h"],
    visibility = [
        "//server/cli:__pkg__",
        "//server/service:__pkg__",
    ],
    deps = [
        "//server/compare",
        "//server/problems:problem",
        "//server/wire:time",
    ],
)

assay_library(
    name = "grade_outputs",
    srcs = ["grade_outputs.cc"],
    hdrs = ["grade_outputs.h"],
    deps = [
        ":check",
        "//server/text:suggest",
    ],
)

assay_library(
    name = "verify",
    srcs = ["verify.cc"],
    hdrs = ["verify.h"],
    deps = [
        ":check",
        "//proto:problem_service",
        "//server/text:sha256",
    ],
)
