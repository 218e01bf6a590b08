# Every folder here is a built-in problem, so adding one edits no shared file.
filegroup(
    name = "plugins",
    srcs = ["//solvers/%s:plugin" % folder for folder in subpackages(
        include = ["*"],
        exclude = ["sdk"],
    )],
    visibility = ["//:__pkg__"],
)
