"""Shows Bazel the libraries of the pinned environment, as @env//:NAME."""

# Target name -> pkg-config packages. The environment's compiler finds the headers by itself.
_LIBRARIES = {
    "archive": ["libarchive"],
    "crypto": ["libcrypto"],
    "curl": ["libcurl"],
    "grpc": ["grpc++"],
    "gtest": ["gmock_main", "gmock", "gtest"],
    "highway": ["libhwy"],
    "postgres": ["libpq"],
    "prometheus": ["prometheus-cpp-pull"],
    "protobuf": ["protobuf"],
    "pugixml": ["pugixml"],
    "re2": ["re2"],
    "seccomp": ["libseccomp"],
    "simdutf": ["simdutf"],
    "sqlite": ["sqlite3"],
    "ssl": ["openssl"],
    "yaml": ["yaml-0.1"],
}

def _link_flags(ctx, prefix, packages):
    result = ctx.execute(
        [prefix + "/bin/pkg-config.bin", "--libs-only-l"] + packages,
        environment = {"PKG_CONFIG_LIBDIR": "{0}/lib/pkgconfig:{0}/share/pkgconfig".format(prefix)},
    )
    if result.return_code != 0:
        fail("pkg-config failed: " + result.stderr)
    return [flag for flag in result.stdout.strip().split(" ") if flag]

def _environment_impl(ctx):
    prefix = ctx.os.environ.get("ASSAY_ENV")
    if not prefix:
        fail("Run Bazel as tools/bazel, which sets up the build environment.")
    flags = {name: _link_flags(ctx, prefix, packages) for name, packages in _LIBRARIES.items()}
    flags["absl"] = [flag for flag in flags["grpc"] + flags["protobuf"] if "absl" in flag]
    flags["boost_json"] = ["-lboost_json", "-lboost_container"]
    flags["boost_url"] = ["-lboost_url"]
    flags["iconv"] = ["-liconv"]
    flags["grpc_reflection"] = ["-Wl,--push-state,--no-as-needed,-lgrpc++_reflection,--pop-state"]
    ctx.symlink(prefix + "/bin/micromamba", "micromamba")
    ctx.file("BUILD", "\n".join([
        'load("@rules_cc//cc:defs.bzl", "cc_library")',
        'package(default_visibility = ["//visibility:public"])',
        'exports_files(["micromamba"])',
    ] + ['cc_library(name = "%s", linkopts = %r)' % library for library in flags.items()]))

_environment = repository_rule(_environment_impl, environ = ["ASSAY_ENV"], local = True)

def _rules_python_impl(ctx):
    ctx.file("python/BUILD", "")
    ctx.file("python/defs.bzl", "\n".join([
        "def {0}(**attrs):\n    native.{0}(**attrs)".format(rule)
        for rule in ["py_binary", "py_library", "py_runtime", "py_test"]
    ]))

# Bazel's own BUILD files load these names. Assay does not, so it need not download the real thing.
_rules_python = repository_rule(_rules_python_impl)

def assay_repositories(name = "env"):
    _environment(name = name)
    _rules_python(name = "rules_python")
