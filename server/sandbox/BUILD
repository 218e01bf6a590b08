load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server/languages:__pkg__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "message",
    srcs = ["message.cc"],
    hdrs = [
        "message.h",
        "protocol.h",
    ],
    visibility = ["//server/sandbox/helper:__pkg__"],
    deps = ["//server/os:fd"],
)

assay_library(
    name = "sandbox",
    srcs = [
        "blueprint.cc",
        "box.cc",
        "cgroups.cc",
        "dialogue.cc",
        "run.cc",
        "running.cc",
        "running.h",
        "sandbox.cc",
        "streams.cc",
        "syscall_filter.cc",
        "syscall_filter.h",
    ],
    hdrs = [
        "blueprint.h",
        "box.h",
        "cgroups.h",
        "dialogue.h",
        "run.h",
        "sandbox.h",
        "streams.h",
    ],
    deps = [
        ":message",
        "//server/os:pool",
        "//server/os:process_tree",
        "//server/os:subprocess",
        "//server/text:content",
        "@env//:seccomp",
    ],
)
