load("//tools/build:cc.bzl", "assay_library")

package(default_visibility = [
    "//server/service:__pkg__",
    "//server/worker:__pkg__",
])

assay_library(
    name = "metrics",
    srcs = [
        "endpoint.cc",
        "metrics.cc",
    ],
    hdrs = [
        "endpoint.h",
        "metrics.h",
    ],
    deps = [
        "//proto:submission",
        "//server/status",
        "//server/wire:enum_words",
        "@env//:prometheus",
    ],
)
