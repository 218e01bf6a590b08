load("//tools/build:tree.bzl", "tree")
load("//tools/build:version.bzl", "VERSION")

package(default_visibility = ["//visibility:public"])

exports_files(["README.md"])

# An installation, except that its programs still use the libraries of the build environment.
tree(
    name = "prefix",
    files = {
        "LICENSE": "share/assay",
        "//proto:python": "share/assay/python/assay/v1",
        "//proto:sources": "share/assay/proto/assay/v1",
        "//server/cli:assay": "bin",
        "//server/cli:scaffold": "share/assay/scaffold",
        "//server/formats:kattis/adapter.py": "share/assay",
        "//server/languages:definitions": "share/assay/languages",
        "//server/sandbox/helper": "libexec/assay",
        "//solvers:plugins": "libexec/assay/plugins",
        "//solvers/sdk:embed_sources.sh": "share/assay",
        "//solvers/sdk:headers": "include/solvers/sdk",
        "//solvers/sdk:libassay_sdk.so": "lib/assay",
        "//solvers/sdk:plugin.mk": "share/assay",
        "//solvers/sdk:python": "share/assay/python-sdk/assay_sdk",
        "//tools:systemd/assay@.service": "share/assay/systemd",
        "@env//:micromamba": "libexec/assay",
    },
)

sh_binary(
    name = "assay",
    srcs = ["//tools:run.sh"],
    args = ["$(rootpath :prefix)/bin/assay"],
    data = [":prefix"],
)

sh_binary(
    name = "install",
    srcs = ["//tools:install.sh"],
    args = ["$(rootpath :prefix)"],
    data = [
        "README.md",
        ":prefix",
        "//docs",
        "//tools:licenses.py",
    ],
)

genrule(
    name = "tarball",
    srcs = [
        "README.md",
        ":prefix",
        "//docs",
        "//tools:install.sh",
        "//tools:licenses.py",
        "//tools:tarball.sh",
    ],
    outs = ["assay-%s-linux-x86_64.tar.gz" % VERSION],
    cmd = "$(location //tools:tarball.sh) $(location //tools:install.sh) $(location :prefix) assay-%s $@" % VERSION,
    tags = [
        "manual",
        "no-cache",
    ],
)
