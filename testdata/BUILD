filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//visibility:public"],
)

exports_files(glob(["solutions/**"]))
