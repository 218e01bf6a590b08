load("//tools/build:cc.bzl", "assay_library", "assay_test_with_postgres")

assay_library(
    name = "queue",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/service:__pkg__",
        "//server/worker:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        "//proto:errand",
        "//server/records",
        "//server/wire:error",
    ],
)

assay_test_with_postgres(
    name = "queue_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [
        ":queue",
        "//server/testing:storage",
    ],
)
