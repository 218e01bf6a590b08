load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server/cli:__pkg__",
    "//server/rpc:__pkg__",
])

assay_library(
    name = "limits",
    hdrs = ["limits.h"],
    deps = ["//server/os:file"],
)

assay_library(
    name = "problems",
    srcs = ["problems.cc"],
    hdrs = ["problems.h"],
    deps = [
        ":limits",
        "//server/grading:grade_outputs",
        "//server/grading:verify",
        "//server/problems:catalog",
        "//server/wire:error",
    ],
)

assay_library(
    name = "grader",
    srcs = ["grader.cc"],
    hdrs = ["grader.h"],
    deps = [
        ":limits",
        "//server/grading:grade_outputs",
        "//server/problems:catalog",
        "//server/store",
        "//server/store:uploads",
    ],
)

assay_library(
    name = "grading_queue",
    srcs = ["grading_queue.cc"],
    hdrs = ["grading_queue.h"],
    deps = [
        ":limits",
        "//proto:grader_service",
        "//server/problems:problem",
    ],
)

assay_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":grader",
        ":grading_queue",
        ":problems",
    ],
)

assay_test(
    name = "grading_queue_test",
    deps = [":grading_queue"],
)
