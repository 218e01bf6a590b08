load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = ["//server/service:__pkg__"])

assay_library(
    name = "sqlite",
    srcs = ["sqlite.cc"],
    hdrs = ["sqlite.h"],
    visibility = ["//visibility:private"],
    deps = [
        "//server/os:file",
        "@env//:sqlite",
    ],
)

assay_library(
    name = "store",
    srcs = [
        "connections.cc",
        "histogram.cc",
        "histogram.h",
        "queries.cc",
        "queries.h",
        "rows.cc",
        "schema.cc",
        "schema.h",
        "store.cc",
    ],
    hdrs = [
        "connections.h",
        "rows.h",
        "store.h",
    ],
    deps = [
        ":sqlite",
        "//proto:grader_service",
        "//server/os:pool",
        "//server/text:escape",
        "//server/text:sha256",
        "//server/wire:time",
    ],
)

assay_library(
    name = "jobs",
    srcs = [
        "jobs.cc",
        "presence.cc",
    ],
    hdrs = [
        "jobs.h",
        "presence.h",
    ],
    deps = [":store"],
)

assay_library(
    name = "uploads",
    srcs = ["uploads.cc"],
    hdrs = ["uploads.h"],
    deps = [
        "//proto:grader_service",
        "//server/text:escape",
        "//server/text:sha256",
    ],
)

assay_test(
    name = "store_test",
    deps = [":store"],
)

assay_test(
    name = "jobs_test",
    data = ["//testdata"],
    deps = [":jobs"],
)
