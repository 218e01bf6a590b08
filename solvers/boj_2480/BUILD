load("//solvers/sdk:plugin.bzl", "assay_plugin")
load("//tools/build:cc.bzl", "assay_test")

assay_plugin(
    name = "boj-2480",
    srcs = ["solver.cc"],
)

assay_test(
    name = "solver_test",
    deps = [
        ":solver",
        "@env//:absl",
    ],
)
