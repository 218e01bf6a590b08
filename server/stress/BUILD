load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "shrinkers",
    srcs = [
        "cuts.cc",
        "cuts.h",
        "lower.h",
        "shrink_draws.cc",
        "shrink_text.cc",
    ],
    hdrs = [
        "shrink_draws.h",
        "shrink_text.h",
    ],
    deps = ["//server/problems:problem"],
)

assay_library(
    name = "stress",
    srcs = [
        "arena.cc",
        "search.cc",
        "search.h",
        "shrink.cc",
        "shrink.h",
        "stress.cc",
    ],
    hdrs = [
        "arena.h",
        "stress.h",
    ],
    visibility = ["//server/service:__pkg__"],
    deps = [
        ":shrinkers",
        "//server/grading:judge_program",
    ],
)

assay_test(
    name = "shrinkers_test",
    deps = [":shrinkers"],
)
