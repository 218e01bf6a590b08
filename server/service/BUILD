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
    name = "caller",
    srcs = ["caller.cc"],
    hdrs = ["caller.h"],
    deps = [
        "//proto:submission",
        "//server/os:file",
        "//server/wire:time",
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
    name = "outage",
    hdrs = ["outage.h"],
    deps = ["//server/os:stop_token"],
)

assay_library(
    name = "sharing",
    srcs = [
        "revisions.cc",
        "shared_shelf.cc",
    ],
    hdrs = [
        "revisions.h",
        "shared_shelf.h",
    ],
    deps = [
        "//server/problems:catalog",
        "//server/store",
    ],
)

assay_library(
    name = "errands",
    srcs = ["errands.cc"],
    hdrs = ["errands.h"],
    deps = [
        ":outage",
        ":sharing",
        "//proto:errand",
        "//server/grading:judge_program",
        "//server/grading:verify",
        "//server/store:jobs",
        "//server/stress",
    ],
)

assay_library(
    name = "job_runner",
    srcs = [
        "assignment.cc",
        "job_runner.cc",
    ],
    hdrs = [
        "assignment.h",
        "job_runner.h",
    ],
    deps = [
        ":errands",
        "//server/log",
        "//server/metrics",
        "//server/wire:error",
    ],
)

assay_library(
    name = "problems",
    srcs = ["problems.cc"],
    hdrs = ["problems.h"],
    deps = [
        ":caller",
        ":errands",
        ":limits",
        "//server/grading:grade_outputs",
        "//server/grading:time_limit",
        "//server/wire:error",
    ],
)

assay_library(
    name = "records",
    srcs = ["records.cc"],
    hdrs = ["records.h"],
    deps = [
        ":caller",
        ":limits",
        "//server/store",
    ],
)

assay_library(
    name = "judge",
    srcs = ["judge.cc"],
    hdrs = ["judge.h"],
    deps = [
        ":caller",
        ":errands",
        ":retries",
    ],
)

assay_library(
    name = "challenger",
    srcs = ["challenger.cc"],
    hdrs = ["challenger.h"],
    deps = [
        ":caller",
        ":errands",
        ":limits",
        "//server/grading:grade_outputs",
        "//server/metrics",
        "//server/os:parallel",
        "//server/store:uploads",
        "//server/wire:error",
    ],
)

assay_library(
    name = "grader",
    srcs = ["grader.cc"],
    hdrs = ["grader.h"],
    deps = [
        ":grading_queue",
        ":retries",
        "//server/grading:grade_outputs",
        "//server/metrics",
        "//server/problems:catalog",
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
        ":job_runner",
        ":judge",
        ":problems",
        ":records",
        "//server/languages:doctor",
        "//server/store:upkeep",
    ],
)

assay_test(
    name = "grading_queue_test",
    deps = [":grading_queue"],
)
