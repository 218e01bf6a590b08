load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "status",
    hdrs = ["status.h"],
    deps = ["@env//:absl"],
)
