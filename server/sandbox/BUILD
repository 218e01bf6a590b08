load("//tools/build:cc.bzl", "assay_binary", "assay_library", "assay_test")

assay_library(
    name = "message",
    srcs = ["message.cc"],
    hdrs = [
        "message.h",
        "protocol.h",
    ],
    visibility = ["//server/sandbox/helper:__pkg__"],
    deps = [
        "//server/os:fd",
        "//server/timing:probe",
    ],
)

assay_library(
    name = "runner",
    srcs = [
        "run.cc",
        "work_files.cc",
    ],
    hdrs = [
        "run.h",
        "runner.h",
        "work_files.h",
    ],
    visibility = ["//server:__subpackages__"],
    deps = [
        ":message",
        "//server/os",
        "//server/text",
    ],
)

assay_library(
    name = "sandbox",
    srcs = [
        "active_run.cc",
        "active_run.h",
        "activity.cc",
        "box.cc",
        "box_config.cc",
        "cgroups.cc",
        "channel.h",
        "communication.cc",
        "communication.h",
        "data_files.cc",
        "data_files.h",
        "interaction.cc",
        "interaction.h",
        "named_pipe.cc",
        "named_pipe.h",
        "relay.cc",
        "relay.h",
        "sandbox.cc",
        "streams.cc",
        "streams.h",
        "syscall_filter.cc",
        "syscall_filter.h",
        "trusted_interaction.cc",
        "trusted_interaction.h",
    ],
    hdrs = [
        "activity.h",
        "box.h",
        "box_config.h",
        "cgroups.h",
        "sandbox.h",
    ],
    visibility = [
        "//server/service:__pkg__",
        "//tools/bench:__pkg__",
    ],
    deps = [
        ":runner",
        "@env//:seccomp",
    ],
)

assay_binary(
    name = "test_program_binary",
    srcs = ["test_program.cc"],
    linkopts = ["-static"],
    tags = ["manual"],
)

# Static and built as a tool, like the helper, so that it needs no libraries or sanitizers in a box.
genrule(
    name = "test_program",
    outs = ["test-program"],
    cmd = "cp $(location :test_program_binary) $@",
    executable = True,
    tools = [":test_program_binary"],
)

assay_test(
    name = "sandbox_test",
    srcs = glob(["*_test.cc"]) + ["test_fixture.h"],
    data = [
        ":test_program",
        "//server/sandbox/helper",
    ],
    deps = [":sandbox"],
)
