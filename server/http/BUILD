load("//tools/build:cc.bzl", "assay_fuzzer", "assay_library", "assay_test")

_LISTENER = [
    "connection.cc",
    "connection.h",
    "listener.cc",
    "socket_deadline.h",
]

assay_library(
    name = "http",
    srcs = glob(
        ["**/*.cc"],
        exclude = _LISTENER + [
            "**/*_fuzzer.cc",
            "**/*_test.cc",
            "target.cc",
        ],
    ),
    hdrs = glob(
        ["**/*.h"],
        exclude = _LISTENER + [
            "exchange.h",
            "listener.h",
            "target.h",
        ],
    ),
    # The time goes to the libraries, and this shortens the compile time by a third.
    copts = ["-O1"],
    visibility = ["//server/cli:__pkg__"],
    deps = [
        ":listener",
        "//server/formats",
        "//server/records",
        "//server/service",
        "//server/text:command_line",
        "//server/wire:parse_request",
        "@env//:boost_json",
        "@env//:crypto",
        "@env//:curl",
        "@env//:re2",
    ],
)

# Apart from the routes, so that neither pays for the other's headers.
assay_library(
    name = "listener",
    srcs = _LISTENER,
    hdrs = ["listener.h"],
    copts = ["-O1"],
    deps = [
        ":target",
        "//server/rpc:address",
        "//server/rpc:tls",
        "@env//:ssl",
    ],
)

assay_library(
    name = "target",
    srcs = ["target.cc"],
    hdrs = [
        "exchange.h",
        "target.h",
    ],
    deps = [
        "//server/status",
        "@env//:boost_url",
    ],
)

assay_fuzzer(
    name = "target_fuzzer",
    deps = [":target"],
)

assay_test(
    name = "http_test",
    srcs = glob(["**/*_test.cc"]),
    deps = [":http"],
)
