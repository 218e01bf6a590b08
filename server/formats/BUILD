load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

exports_files(["kattis/adapter.py"])

assay_library(
    name = "formats",
    srcs = glob(
        ["**/*.cc"],
        exclude = [
            "**/*_test.cc",
            "plain/pairing*",
            "toml.cc",
            "tps/test_plan.cc",
            "tps/test_plan_fuzzer.cc",
            "yaml*",
        ],
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = [
            "*_test_base.h",
            "plain/pairing.h",
            "toml.h",
            "tps/test_plan.h",
            "yaml.h",
        ],
    ),
    # It waits for files, and this shortens its compile time by a third.
    copts = ["-O1"],
    visibility = [
        "//server/cli:__pkg__",
        "//server/http:__subpackages__",
        "//server/service:__pkg__",
    ],
    deps = [
        ":pairing",
        ":test_plan",
        ":toml",
        ":yaml",
        "//server/cache",
        "//server/compare",
        "//server/jury",
        "//server/languages",
        "//server/task",
        "//server/text:command_line",
        "@env//:archive",
        "@env//:pugixml",
        "@env//:re2",
    ],
)

assay_test(
    name = "formats_test",
    srcs = glob(["**/*_test.cc"]) + ["package_test_base.h"],
    deps = [
        ":formats",
        "//server/testing:fakes",
    ],
)

assay_library(
    name = "yaml",
    srcs = ["yaml.cc"],
    hdrs = ["yaml.h"],
    deps = [
        "//server/status",
        "//server/text",
        "@env//:re2",
        "@env//:yaml",
    ],
)

assay_fuzzer(
    name = "yaml_fuzzer",
    deps = [":yaml"],
)

assay_library(
    name = "toml",
    srcs = ["toml.cc"],
    hdrs = ["toml.h"],
    copts = ["-O1"],
    deps = [":yaml"],
)

assay_library(
    name = "test_plan",
    srcs = ["tps/test_plan.cc"],
    hdrs = ["tps/test_plan.h"],
    deps = [
        "//server/text",
        "//server/text:command_line",
        "@env//:re2",
    ],
)

assay_fuzzer(
    name = "tps/test_plan_fuzzer",
    deps = [":test_plan"],
)

assay_library(
    name = "pairing",
    srcs = ["plain/pairing.cc"],
    hdrs = ["plain/pairing.h"],
    deps = [
        "//server/text",
        "@env//:re2",
    ],
)

assay_fuzzer(
    name = "plain/pairing_fuzzer",
    deps = [":pairing"],
)
