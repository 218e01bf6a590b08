load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "status",
    srcs = ["status.cc"],
    hdrs = ["status.h"],
    deps = ["@env//:absl"],
)

assay_test(
    name = "status_test",
    deps = [":status"],
)
