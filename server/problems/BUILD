load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server/grading:__pkg__",
    "//server/problems:__subpackages__",
    "//server/service:__pkg__",
])

assay_library(
    name = "problem",
    hdrs = ["problem.h"],
    deps = [
        "//proto:problem",
        "//proto:submission",
        "//server/os:stop_token",
        "//server/text:content",
    ],
)

assay_library(
    name = "id",
    srcs = ["id.cc"],
    hdrs = ["id.h"],
    visibility = [
        "//server/cli:__pkg__",
        "//server/problems:__subpackages__",
    ],
    deps = [
        "//server/status",
        "//server/text:escape",
    ],
)

assay_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    deps = [
        ":id",
        "//server/os:periodic",
        "//server/problems/plugin",
        "//server/text:suggest",
    ],
)
