load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server/grading:__pkg__",
    "//server/problems:__subpackages__",
    "//server/service:__pkg__",
    "//server/stress:__pkg__",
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
    name = "jury",
    hdrs = [
        "group.h",
        "jury.h",
        "solution.h",
    ],
    deps = [
        ":problem",
        "//server/languages",
    ],
)

assay_library(
    name = "limits",
    srcs = ["limits.cc"],
    hdrs = ["limits.h"],
    deps = [
        "//proto:problem",
        "//server/os:file",
        "//server/text:escape",
        "//server/wire:time",
    ],
)

assay_library(
    name = "catalog",
    srcs = [
        "added_tests.cc",
        "added_tests.h",
        "bundle.cc",
        "catalog.cc",
        "scan.cc",
    ],
    hdrs = [
        "bundle.h",
        "catalog.h",
        "scan.h",
        "shelf.h",
    ],
    deps = [
        ":id",
        "//server/os:periodic",
        "//server/problems/package",
        "//server/problems/plugin",
        "//server/text:suggest",
    ],
)
