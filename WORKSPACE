workspace(name = "assay")

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("//tools/build:npm.bzl", "npm_modules")
load("//tools/build:repositories.bzl", "assay_repositories")

http_archive(
    name = "rules_cc",
    sha256 = "2037875b9a4456dce4a79d112a8ae885bbc4aad968e6587dca6e64f3a0900cdf",
    strip_prefix = "rules_cc-0.0.9",
    url = "https://github.com/bazelbuild/rules_cc/releases/download/0.0.9/rules_cc-0.0.9.tar.gz",
)

http_archive(
    name = "bazel_skylib",
    sha256 = "9f38886a40548c6e96c106b752f242130ee11aaa068a56ba7e56f4511f33e4f2",
    url = "https://github.com/bazelbuild/bazel-skylib/releases/download/1.6.1/bazel-skylib-1.6.1.tar.gz",
)

assay_repositories()

npm_modules(
    name = "site_example_modules",
    lock = "//docs:examples/site/package-lock.json",
    package = "//docs:examples/site/package.json",
)
