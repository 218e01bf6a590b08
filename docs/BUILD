filegroup(
    name = "docs",
    srcs = glob(["**"]),
    visibility = ["//tests:__pkg__"],
)
