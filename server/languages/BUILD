load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server/grading:__pkg__",
    "//server/problems:__subpackages__",
    "//server/service:__pkg__",
    "//tools/bench:__pkg__",
])

filegroup(
    name = "definitions",
    srcs = glob(["definitions/*"]),
    visibility = ["//:__pkg__"],
)

assay_library(
    name = "folder_cache",
    srcs = ["folder_cache.cc"],
    hdrs = ["folder_cache.h"],
    deps = [
        "//server/os:stop_token",
        "//server/os:temp_folder",
        "//server/os:tree",
    ],
)

assay_library(
    name = "source_text",
    srcs = [
        "java_source.cc",
        "repair.cc",
    ],
    hdrs = [
        "java_source.h",
        "repair.h",
    ],
    deps = [
        "//server/text:decode",
        "@env//:iconv",
    ],
)

assay_library(
    name = "languages",
    srcs = [
        "definition.cc",
        "language.cc",
        "program.cc",
        "toolchains.cc",
    ],
    hdrs = [
        "definition.h",
        "language.h",
        "program.h",
        "toolchains.h",
    ],
    deps = [
        ":folder_cache",
        ":source_text",
        "//proto:language",
        "//proto:submission",
        "//server/sandbox",
        "//server/text:escape",
        "//server/text:sha256",
        "//server/wire:time",
    ],
)

assay_library(
    name = "doctor",
    srcs = ["doctor.cc"],
    hdrs = ["doctor.h"],
    deps = [
        ":languages",
        "//proto:judge_service",
        "//server/os:host",
        "//server/wire:error",
    ],
)

assay_test(
    name = "languages_test",
    deps = [
        ":folder_cache",
        ":source_text",
    ],
)
