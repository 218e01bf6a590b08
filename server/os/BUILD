load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = [
    "//server:__subpackages__",
    "//tools/bench:__pkg__",
])

# Apart from the rest, because the sandbox's helper does without Abseil.
assay_library(
    name = "fd",
    hdrs = ["fd.h"],
)

assay_library(
    name = "os",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["fd.h"],
    ),
    deps = [
        ":fd",
        "//server/status",
    ],
)

assay_test(
    name = "os_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":os",
        "//server/testing:basics",
    ],
)
