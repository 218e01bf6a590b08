"""Code generation with the environment's protoc, for files under proto/."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def _protoc(name, srcs, suffixes, flags):
    outs = [src.removesuffix(".proto") + suffix for src in srcs for suffix in suffixes]
    native.genrule(
        name = name,
        srcs = native.glob(["**/*.proto"]),
        outs = outs,
        tags = ["protoc"],
        cmd = " ".join(["protoc -Iproto"] + flags + ["proto/" + src for src in srcs]),
    )
    return outs

def _cc_generated(name, src, suffix, flags, **attrs):
    header, source = _protoc(name + "_code", [src], [suffix + ".h", suffix + ".cc"], flags)
    cc_library(name = name, srcs = [source], hdrs = [header], includes = ["."], linkstatic = True, **attrs)

def cc_messages(name, folder = "assay/v1", deps = []):
    """The messages of FOLDER/NAME.proto."""
    flags = ["--cpp_out=$(RULEDIR)"]
    _cc_generated(name, "%s/%s.proto" % (folder, name), ".pb", flags, deps = deps + ["@env//:protobuf"])

def python_protos(name, srcs):
    """Python messages, their type stubs and gRPC stubs."""
    _protoc(name, srcs, ["_pb2.py", "_pb2.pyi", "_pb2_grpc.py"], [
        "--python_out=$(RULEDIR) --pyi_out=$(RULEDIR) --grpc_out=$(RULEDIR)",
        "--plugin=protoc-gen-grpc=$$(command -v grpc_python_plugin)",
    ])
