load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

assay_library(
    name = "number",
    srcs = ["number.cc"],
    hdrs = ["number.h"],
    deps = ["@env//:absl"],
)

assay_library(
    name = "rules",
    hdrs = ["rules.h"],
    deps = [":number"],
)

assay_library(
    name = "kernels",
    srcs = [
        "agreeing_tokens.cc",
        "scan.cc",
        "squeeze.cc",
    ],
    hdrs = [
        "agreeing_tokens.h",
        "scan.h",
        "squeeze.h",
    ],
    combine = False,  # Highway includes each file again, for each instruction set.
    # These targets would compile to the same instructions as their neighbours.
    defines = [
        "HWY_SHARED_DEFINE",
        "HWY_DISABLED_TARGETS='(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_ALL_SVE)'",
    ],
    textual_hdrs = [
        "agreeing_tokens.cc",
        "bytes-inl.h",
        "scan.cc",
        "squeeze.cc",
    ],
    deps = [
        ":rules",
        "@env//:highway",
    ],
)

assay_library(
    name = "compare",
    srcs = [
        "compare.cc",
        "cursor.cc",
        "cursor.h",
        "hint.cc",
        "hint.h",
        "parse_rules.cc",
        "skip.cc",
        "skip.h",
        "snippet.cc",
        "snippet.h",
    ],
    hdrs = [
        "compare.h",
        "parse_rules.h",
    ],
    visibility = [
        "//server/cli:__pkg__",
        "//server/formats:__subpackages__",
        "//server/judging:__pkg__",
        "//server/plugins:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":kernels",
        "//proto:comparison",
        "//server/text",
    ],
)

assay_library(
    name = "oracle",
    testonly = True,
    srcs = ["oracle.cc"],
    hdrs = ["oracle.h"],
    deps = [
        ":compare",
        "@env//:crypto",
        "@env//:re2",
    ],
)

assay_test(
    name = "compare_test",
    deps = [":compare"],
)

assay_test(
    name = "property_test",
    deps = [":oracle"],
)

assay_fuzzer(
    name = "compare_fuzzer",
    deps = [":oracle"],
)
