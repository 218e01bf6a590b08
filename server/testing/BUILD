load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = ["//server:__subpackages__"])

assay_library(
    name = "scratch_database",
    testonly = True,
    hdrs = ["scratch_database.h"],
    visibility = ["//tools/bench:__pkg__"],
    deps = ["//server/db"],
)

assay_library(
    name = "storage",
    testonly = True,
    hdrs = ["storage_test_base.h"],
    deps = [
        ":scratch_database",
        "//server/records",
    ],
)

assay_library(
    name = "basics",
    testonly = True,
    srcs = ["test_folder.cc"],
    hdrs = [
        "status_text.h",
        "test_folder.h",
    ],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        "//server/os",
        "@env//:gtest",
    ],
)

assay_library(
    name = "fakes",
    testonly = True,
    srcs = [
        "fake_host.cc",
        "fake_jury.cc",
        "fake_runner.cc",
        "tasks.cc",
    ],
    hdrs = [
        "fake_host.h",
        "fake_jury.h",
        "fake_runner.h",
        "tasks.h",
    ],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        ":basics",
        "//server/languages",
        "//server/task",
    ],
)
