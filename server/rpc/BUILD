load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = ["//server/cli:__pkg__"])

genrule(
    name = "health_code",
    srcs = ["health.proto"],
    outs = [
        "health.pb.cc",
        "health.pb.h",
    ],
    cmd = "protoc --cpp_out=$(GENDIR) $<",
)

cc_library(
    name = "health_descriptor",
    srcs = [":health_code"],
    linkstatic = True,
    deps = ["@env//:protobuf"],
    alwayslink = True,
)

assay_library(
    name = "server",
    srcs = [
        "server.cc",
        "services.cc",
        "services.h",
    ],
    hdrs = ["server.h"],
    deps = [
        ":address",
        ":health_descriptor",
        ":tls",
        "//server/service",
        "//server/wire:parse_request",
        "@env//:grpc",
        "@env//:grpc_reflection",
    ],
)

assay_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["client.h"],
    visibility = [
        "//server/cli:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":tls",
        "//server/status",
        "//server/text",
        "@env//:grpc",
        "@env//:protobuf",
        "@env//:simdutf",
    ],
)

assay_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    visibility = [
        "//server/cli:__pkg__",
        "//server/http:__pkg__",
    ],
    deps = [
        "//server/status",
        "//server/text",
    ],
)

assay_library(
    name = "tls",
    srcs = ["tls.cc"],
    hdrs = ["tls.h"],
    visibility = [
        "//server/cli:__pkg__",
        "//server/http:__pkg__",
    ],
    deps = [
        "//server/os",
        "@env//:crypto",
    ],
)
