load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build:cc.bzl", "assay_binary")
load("//tools/build:version.bzl", "VERSION")

# CLI11's bodies, compiled once and not in every command.
genrule(
    name = "cli11_source",
    outs = ["cli11.cc"],
    cmd = "printf '#include <CLI/impl/%s_inl.hpp>\\n' App Argv Config Encoding ExtraValidators " +
          "Formatter Option Split StringTools TypeTools Validators > $@",
)

cc_library(
    name = "cli11",
    srcs = ["cli11.cc"],
    copts = ["-O1"],
    defines = ["CLI11_COMPILE"],
    linkstatic = True,
)

assay_binary(
    name = "assay",
    srcs = glob([
        "*.cc",
        "*.h",
        "commands/*",
    ]),
    # Nothing here is hot, and this halves the time to compile it.
    copts = ["-O1"],
    # The loader searches some 130 libraries in order for each symbol, and these have most of them.
    linkopts = [
        "-lgrpc",
        "-lprotobuf",
        "-lstdc++",
        "-lcrypto",
    ],
    local_defines = ['ASSAY_VERSION=\\"%s\\"' % VERSION],
    visibility = ["//:__pkg__"],
    deps = [
        ":cli11",
        "//server/db",
        "//server/formats",
        "//server/http",
        "//server/judging",
        "//server/languages",
        "//server/records",
        "//server/rpc:address",
        "//server/rpc:client",
        "//server/rpc:server",
        "//server/service",
        "//server/task",
        "//server/timing",
        "//server/wire:enum_words",
        "@env//:crypto",
        "@env//:re2",
    ],
)

filegroup(
    name = "scaffold",
    srcs = glob(["scaffold/*"]),
    visibility = ["//:__pkg__"],
)
