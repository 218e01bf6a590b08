load("//tools/build:cc.bzl", "assay_library", "assay_test_with_postgres")

assay_library(
    name = "db",
    srcs = glob(
        ["*.cc"],
        exclude = ["**/*_test.cc"],
    ),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server/catalog:__pkg__",
        "//server/cli:__pkg__",
        "//server/queue:__pkg__",
        "//server/records:__pkg__",
        "//server/service:__pkg__",
        "//server/testing:__pkg__",
    ],
    deps = [
        "//proto:grader_service",
        "//server/text",
        "@env//:postgres",
        "@env//:sqlite",
    ],
)

assay_test_with_postgres(
    name = "db_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":db",
        "//server/testing:storage",
    ],
)
