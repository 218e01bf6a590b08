load("//solvers/sdk:plugin.bzl", "assay_plugin")
load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_plugin(
    name = "boj-17825",
    srcs = ["solver.cc"],
)

assay_library(
    name = "exhaustive",
    srcs = ["exhaustive.cc"],
    hdrs = ["exhaustive.h"],
    visibility = ["//tools/bench:__pkg__"],
)

assay_test(
    name = "solver_test",
    deps = [
        ":exhaustive",
        ":solver",
    ],
)
