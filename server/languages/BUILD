load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

# The two parsers are apart from the rest, so that their fuzzers are quick to build.
assay_library(
    name = "java_source",
    srcs = ["java_source.cc"],
    hdrs = ["java_source.h"],
    deps = ["@env//:absl"],
)

assay_fuzzer(
    name = "java_source_fuzzer",
    deps = [":java_source"],
)

assay_library(
    name = "class_file",
    srcs = ["class_file.cc"],
    hdrs = ["class_file.h"],
)

assay_fuzzer(
    name = "class_file_fuzzer",
    deps = [":class_file"],
)

assay_library(
    name = "languages",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "**/*_test.cc",
            "class_file*",
            "java_source*",
        ],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = [
            "class_file.h",
            "java_source.h",
        ],
    ),
    visibility = [
        "//server/cli:__pkg__",
        "//server/formats:__pkg__",
        "//server/judging:__pkg__",
        "//server/jury:__pkg__",
        "//server/service:__pkg__",
        "//server/testing:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":class_file",
        ":java_source",
        "//proto:language",
        "//proto:submission",
        "//server/cache",
        "//server/sandbox:runner",
        "//server/timing:site_timing",
        "//server/wire:allowance",
        "//server/wire:serialise",
        "//server/wire:time",
        "@env//:iconv",
        "@env//:re2",
    ],
)

filegroup(
    name = "definitions",
    srcs = glob(["definitions/*"]),
    visibility = ["//:__pkg__"],
)

assay_test(
    name = "languages_test",
    srcs = glob(["**/*_test.cc"]),
    data = [":definitions"],
    deps = [
        ":languages",
        "//server/testing:fakes",
    ],
)
