load("//tools/build:cc.bzl", "assay_library", "assay_test_with_postgres")

assay_library(
    name = "records",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/cli:__pkg__",
        "//server/http:__subpackages__",
        "//server/queue:__pkg__",
        "//server/service:__pkg__",
        "//server/testing:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        "//server/db",
        "//server/task",
        "//server/timing",
        "//server/wire:time",
    ],
)

assay_test_with_postgres(
    name = "records_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":records",
        "//server/testing:storage",
    ],
)
