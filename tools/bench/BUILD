load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/build:cc.bzl", "assay_binary", "assay_library")

exports_files(["with_client.sh"])

assay_library(
    name = "measure",
    srcs = ["measure.cc"],
    hdrs = ["measure.h"],
    deps = [
        "//server/os",
    ],
)

assay_library(
    name = "running_server",
    srcs = ["running_server.cc"],
    hdrs = ["running_server.h"],
    deps = [
        ":measure",
        "//server/os",
        "//server/rpc:client",
    ],
)

assay_binary(
    name = "solver",
    srcs = ["solver.cc"],
    deps = [
        ":measure",
        "//solvers/boj_17825:exhaustive",
        "//solvers/boj_17825:solver",
    ],
)

cc_binary(
    name = "reference_program",
    srcs = ["//testdata:solutions/boj-2484/accepted/plain.c"],
)

assay_binary(
    name = "grading",
    srcs = ["grading.cc"],
    args = [
        "$(rootpath //:prefix)/bin/assay",
        "$(rootpath :reference_program)",
    ],
    data = [
        ":reference_program",
        "//:prefix",
    ],
    deps = [
        ":running_server",
        "//proto:grader_service",
        "//server/os",
        "//solvers/boj_2484:solver",
    ],
)

sh_binary(
    name = "compare",
    srcs = ["compare.py"],
    args = ["$(rootpath //:prefix)/bin/assay"],
    data = ["//:prefix"],
)

assay_binary(
    name = "sandbox",
    srcs = ["sandbox.cc"],
    args = ["$(rootpath //:prefix)"],
    data = ["//:prefix"],
    deps = [
        ":measure",
        "//server/languages",
        "//server/sandbox",
    ],
)

assay_binary(
    name = "languages",
    srcs = ["languages.cc"],
    args = [
        "$(rootpath //:prefix)",
        "testdata/conformance",
    ],
    data = [
        "//:prefix",
        "//testdata",
    ],
    deps = [
        ":measure",
        "//server/languages",
        "//server/sandbox",
    ],
)

assay_binary(
    name = "judging",
    srcs = ["judging.cc"],
    args = [
        "$(rootpath //:prefix)/bin/assay",
        "testdata/solutions",
    ],
    data = [
        "//:prefix",
        "//testdata",
    ],
    deps = [
        ":running_server",
        "//proto:judge_service",
        "//proto:problem_service",
        "//server/wire:time",
    ],
)

assay_binary(
    name = "steadiness",
    srcs = ["steadiness.cc"],
    args = [
        "$(rootpath //:prefix)/bin/assay",
        "testdata/timed",
    ],
    data = [
        "//:prefix",
        "//testdata",
    ],
    deps = [
        ":running_server",
        "//proto:judge_service",
        "//server/wire:time",
    ],
)

assay_binary(
    name = "queue_binary",
    testonly = True,
    srcs = ["queue.cc"],
    deps = [
        ":measure",
        "//server/queue",
        "//server/testing:scratch_database",
    ],
)

sh_binary(
    name = "queue",
    testonly = True,
    srcs = ["//tools:scratch-postgres"],
    args = [
        "run",
        "$(rootpath :queue_binary)",
    ],
    data = [":queue_binary"],
)

sh_binary(
    name = "scale",
    srcs = ["with_client.sh"],
    args = [
        "$(rootpath //:prefix)",
        "$(rootpath scale.py)",
    ],
    data = [
        "scale.py",
        "//:prefix",
    ],
)

sh_binary(
    name = "fresh_state",
    srcs = ["with_client.sh"],
    args = [
        "$(rootpath //:prefix)",
        "$(rootpath fresh_state.py)",
    ],
    data = [
        "fresh_state.py",
        "//:prefix",
    ],
)

sh_binary(
    name = "http_load",
    srcs = ["with_client.sh"],
    args = [
        "$(rootpath //:prefix)",
        "$(rootpath http_load.py)",
    ],
    data = [
        "http_load.py",
        "//:prefix",
    ],
)

sh_binary(
    name = "hardening",
    srcs = ["with_client.sh"],
    args = [
        "$(rootpath //:prefix)",
        "$(rootpath hardening.py)",
    ],
    data = [
        "hardening.py",
        "//:prefix",
    ],
)

sh_binary(
    name = "shrinking",
    srcs = ["with_client.sh"],
    args = [
        "$(rootpath //:prefix)",
        "$(rootpath shrinking.py)",
    ],
    data = [
        "shrinking.py",
        "//:prefix",
        "//testdata",
    ],
)
