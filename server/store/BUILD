load("//tools/build:cc.bzl", "assay_library", "assay_test_with_postgres")

package(default_visibility = ["//server/service:__pkg__"])

assay_library(
    name = "database",
    srcs = [
        "postgres.cc",
        "sqlite.cc",
    ],
    hdrs = [
        "database.h",
        "postgres.h",
        "sqlite.h",
    ],
    visibility = ["//visibility:private"],
    deps = [
        "//server/os:file",
        "//server/text:escape",
        "@env//:postgres",
        "@env//:sqlite",
    ],
)

assay_library(
    name = "store",
    srcs = [
        "connections.cc",
        "histogram.cc",
        "histogram.h",
        "migrations.h",
        "postgres_migrations.cc",
        "queries.cc",
        "queries.h",
        "rows.cc",
        "schema.cc",
        "shared_files.cc",
        "sqlite_migrations.cc",
        "store.cc",
    ],
    hdrs = [
        "connections.h",
        "rows.h",
        "schema.h",
        "shared_files.h",
        "store.h",
    ],
    deps = [
        ":database",
        "//proto:grader_service",
        "//server/os:pool",
        "//server/text:sha256",
        "//server/wire:time",
    ],
)

assay_library(
    name = "jobs",
    srcs = [
        "bell.cc",
        "job_rows.cc",
        "jobs.cc",
        "jobs_errands.cc",
        "presence.cc",
        "queue_limit.cc",
    ],
    hdrs = [
        "bell.h",
        "job_rows.h",
        "jobs.h",
        "presence.h",
        "queue_limit.h",
    ],
    visibility = [
        "//server/service:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [":store"],
)

assay_library(
    name = "uploads",
    srcs = ["uploads.cc"],
    hdrs = ["uploads.h"],
    deps = [":store"],
)

assay_library(
    name = "upkeep",
    srcs = [
        "copy.cc",
        "retention.cc",
    ],
    hdrs = [
        "copy.h",
        "retention.h",
    ],
    visibility = [
        "//server/cli:__pkg__",
        "//server/service:__pkg__",
    ],
    deps = [
        ":store",
        "//server/os:temp_folder",
        "//server/os:tree",
    ],
)

assay_library(
    name = "scratch_database",
    hdrs = ["scratch_database.h"],
    visibility = ["//tools/bench:__pkg__"],
    deps = [":database"],
)

assay_library(
    name = "contract",
    hdrs = ["contract.h"],
    deps = [
        ":scratch_database",
        ":store",
    ],
)

assay_test_with_postgres(
    name = "store_test",
    deps = [":contract"],
)

assay_test_with_postgres(
    name = "jobs_test",
    deps = [
        ":contract",
        ":jobs",
    ],
)

assay_test_with_postgres(
    name = "upkeep_test",
    deps = [
        ":contract",
        ":jobs",
        ":upkeep",
        ":uploads",
    ],
)
