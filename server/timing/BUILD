load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = ["//server:__subpackages__"])

assay_library(
    name = "probe",
    srcs = ["probe.cc"],
    hdrs = ["probe.h"],
    deps = ["//server/os"],
)

assay_library(
    name = "site_timing",
    hdrs = ["site_timing.h"],
    deps = [":probe"],
)

assay_library(
    name = "timing",
    srcs = [
        "calibration.cc",
        "time_decision.cc",
    ],
    hdrs = [
        "calibration.h",
        "time_decision.h",
    ],
    deps = [
        ":site_timing",
        "//proto:grader_service",
        "//server/text",
        "//server/wire:time",
    ],
)

assay_test(
    name = "timing_test",
    srcs = glob(["*_test.cc"]),
    deps = [":timing"],
)
