load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server/service:__pkg__",
    "//server/stress:__pkg__",
])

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
        "//server/problems:jury",
        "//server/text:suggest",
    ],
)

assay_library(
    name = "contender",
    srcs = ["contender.cc"],
    hdrs = ["contender.h"],
    deps = [
        ":check",
        "//server/problems:jury",
    ],
)

assay_library(
    name = "score",
    srcs = ["score.cc"],
    hdrs = ["score.h"],
    deps = ["//server/problems:jury"],
)

assay_library(
    name = "run_tests",
    srcs = ["run_tests.cc"],
    hdrs = ["run_tests.h"],
    deps = [
        ":contender",
        ":score",
    ],
)

assay_library(
    name = "time_limit",
    srcs = ["time_limit.cc"],
    hdrs = ["time_limit.h"],
    deps = [
        ":run_tests",
        "//server/os:parallel",
        "//server/problems:limits",
    ],
)

assay_library(
    name = "judge_program",
    srcs = ["judge_program.cc"],
    hdrs = ["judge_program.h"],
    deps = [
        ":time_limit",
        "//proto:judge_service",
        "//server/os:host",
    ],
)

assay_library(
    name = "verify",
    srcs = [
        "expectations.cc",
        "expectations.h",
        "verify.cc",
        "verify_data.cc",
        "verify_data.h",
        "verify_solutions.cc",
        "verify_solutions.h",
    ],
    hdrs = ["verify.h"],
    deps = [
        ":judge_program",
        "//proto:problem_service",
        "//server/wire:enum_words",
    ],
)
