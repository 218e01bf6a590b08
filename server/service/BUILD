load("//tools/build:cc.bzl", "assay_library", "assay_test")

assay_library(
    name = "service",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/cli:__pkg__",
        "//server/http:__subpackages__",
        "//server/rpc:__pkg__",
    ],
    deps = [
        "//proto:problem_service",
        "//server/catalog",
        "//server/db",
        "//server/formats",
        "//server/judging",
        "//server/languages",
        "//server/log",
        "//server/metrics",
        "//server/plugins",
        "//server/queue",
        "//server/records",
        "//server/sandbox",
        "//server/timing",
        "//server/wire:error",
        "//server/wire:serialise",
        "//server/worker",
    ],
)

assay_test(
    name = "service_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [":service"],
)
