filegroup(
    name = "docs",
    srcs = glob(
        ["**"],
        exclude = [
            "BUILD",
            "**/.assay/**",
            "**/node_modules/**",
            "examples/*/plugins/**",
        ],
    ),
    visibility = [
        "//:__pkg__",
        "//tests:__pkg__",
    ],
)
