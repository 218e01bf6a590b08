load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

assay_library(
    name = "fd",
    hdrs = ["fd.h"],
)

assay_library(
    name = "file",
    srcs = ["file.cc"],
    hdrs = ["file.h"],
    deps = [
        ":fd",
        "//server/status",
    ],
)

assay_library(
    name = "host",
    srcs = ["host.cc"],
    hdrs = ["host.h"],
)

assay_library(
    name = "process_tree",
    srcs = ["process_tree.cc"],
    hdrs = ["process_tree.h"],
)

assay_library(
    name = "subprocess",
    srcs = ["subprocess.cc"],
    hdrs = ["subprocess.h"],
    deps = [
        ":arguments",
        ":file",
    ],
)

assay_library(
    name = "arguments",
    hdrs = ["arguments.h"],
)

assay_library(
    name = "temp_folder",
    srcs = ["temp_folder.cc"],
    hdrs = ["temp_folder.h"],
    deps = [":file"],
)

assay_library(
    name = "tree",
    srcs = ["tree.cc"],
    hdrs = ["tree.h"],
    deps = [":file"],
)

assay_library(
    name = "stop_token",
    hdrs = ["stop_token.h"],
    deps = ["//server/status"],
)

assay_library(
    name = "pool",
    hdrs = ["pool.h"],
    deps = [":stop_token"],
)

assay_library(
    name = "periodic",
    hdrs = ["periodic.h"],
    deps = ["@env//:absl"],
)

assay_library(
    name = "parallel",
    hdrs = ["parallel.h"],
    deps = ["@env//:absl"],
)

assay_test(
    name = "pool_test",
    deps = [":pool"],
)
