load("//tools/build:cc.bzl", "assay_binary")

# Static, and free of Abseil, because every run forks it twice.
assay_binary(
    name = "binary",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    linkopts = ["-static"],
    tags = ["manual"],
    deps = ["//server/sandbox:message"],
)

# Built as a tool, which keeps sanitizers out: they cannot be linked statically.
genrule(
    name = "helper",
    outs = ["assay-sandbox"],
    cmd = "cp $(location :binary) $@",
    executable = True,
    tools = [":binary"],
    visibility = ["//visibility:public"],
)
