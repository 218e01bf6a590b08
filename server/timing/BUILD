load("//tools/build:cc.bzl", "assay_library", "assay_test")

package(default_visibility = ["//server:__subpackages__"])

# Free of Abseil, because the sandbox's helper runs it.
assay_library(
    name = "probe",
    srcs = ["probe.cc"],
    hdrs = ["probe.h"],
)

assay_library(
    name = "site_timing",
    hdrs = ["site_timing.h"],
    deps = [
        ":probe",
        "//server/status",
        "@env//:absl",
    ],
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
        "//server/os",
        "//server/text",
        "//server/wire:time",
    ],
)

assay_test(
    name = "timing_test",
    srcs = glob(["*_test.cc"]),
    deps = [":timing"],
)
