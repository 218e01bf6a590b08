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
        "//server/grading:time_limit",
        "//server/grading:verify",
        "//server/problems:catalog",
        "//server/wire:error",
    ],
)

assay_library(
    name = "retries",
    hdrs = ["retries.h"],
    deps = [
        ":limits",
        "//server/store",
    ],
)

assay_library(
    name = "judge",
    srcs = [
        "job_runner.cc",
        "judge.cc",
    ],
    hdrs = [
        "job_runner.h",
        "judge.h",
    ],
    deps = [
        ":retries",
        "//server/grading:judge_program",
        "//server/log",
        "//server/os:periodic",
        "//server/problems:catalog",
        "//server/store:jobs",
    ],
)

assay_library(
    name = "challenger",
    srcs = ["challenger.cc"],
    hdrs = ["challenger.h"],
    deps = [
        ":limits",
        "//server/grading:grade_outputs",
        "//server/problems:catalog",
        "//server/store:jobs",
        "//server/store:uploads",
        "//server/stress",
        "//server/wire:error",
    ],
)

assay_library(
    name = "grader",
    srcs = ["grader.cc"],
    hdrs = ["grader.h"],
    deps = [
        ":retries",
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
        ":challenger",
        ":grader",
        ":grading_queue",
        ":judge",
        ":problems",
    ],
)

assay_test(
    name = "grading_queue_test",
    deps = [":grading_queue"],
)
