"""An installation, moved after it was made, with the examples of the manual."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness import PREFIX, SANITIZED, Cli

EXAMPLES = Path("docs/examples").absolute()
needs_plain_build = pytest.mark.skipif(SANITIZED, reason="the SDK needs the sanitizers' runtime")


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def make_test(folder, *settings):
    """Prefers the system's compiler, as a user without the build environment would."""
    compiler = shutil.which("g++", path=f"/usr/bin:{os.environ['PATH']}")
    return output_of("make", "-C", folder, "test", f"CXX={compiler}", *settings)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    output_of("tools/install.sh", PREFIX, folder / "first place")
    return (folder / "first place").rename(folder / "moved")


@pytest.fixture
def installed(prefix, tmp_path):
    return Cli(tmp_path, prefix / "bin/assay")


def test_it_uses_only_its_own_libraries_and_glibc(prefix):
    for program in [prefix / "bin/assay", *(prefix / "libexec/assay/plugins").iterdir()]:
        listing = output_of("/usr/bin/ldd", program)
        assert "not found" not in listing
        for name, path in re.findall(r"(\S+) => (\S+)", listing):
            glibc = re.match(r"lib(c|m|dl|rt|pthread|resolv)\.so", name)
            assert glibc or Path(path).resolve().is_relative_to(prefix), path


def test_it_grades_with_an_empty_environment(prefix, tmp_path):
    link = tmp_path / "assay"
    link.symlink_to(prefix / "bin/assay")
    files = EXAMPLES / "dice.in", EXAMPLES / "dice.out"
    shown = output_of(link, "grade", "boj-2480", *files, env={"HOME": str(tmp_path)}, cwd="/")
    assert shown.startswith("accepted")
    assert (tmp_path / ".local/share/assay/records.db").exists()


@needs_plain_build
def test_a_scaffolded_plugin_passes_at_once_even_with_a_stray_printf(installed):
    installed("new", "my-sum")
    assert ": passed" in make_test(installed.folder / "my-sum")
    source = installed.folder / "my-sum/solver.cc"
    noisy = 'std::puts("debug"); std::fflush(stdout); std::getchar(); return std::accumulate'
    source.write_text(
        "#include <cstdio>\n" + source.read_text().replace("return std::accumulate", noisy)
    )
    make_test(installed.folder / "my-sum")
    assert installed("solve", "my-sum", "--problems", "my-sum/plugins", stdin=b"2\n3 4") == "7\n"


@needs_plain_build
def test_the_cpp_example_accepts_every_right_answer(installed, prefix):
    shutil.copytree(EXAMPLES / "pair-sum", installed.folder / "pair-sum")
    make_test(installed.folder / "pair-sum", f"ASSAY_PREFIX={prefix}")
    grade = "grade", "pair-sum/plugins/pair-sum", "--test", "sample-1", "-"
    installed(*grade, stdin=b"1 4")
    installed(*grade, stdin="3\r\n2\r\n".encode("utf-16"))
    assert "do not add up" in installed(*grade, stdin=b"1 2", status=1)
    assert "there is such a pair" in installed(*grade, stdin=b"0 0", status=1)
    assert "extra value" in installed(*grade, stdin=b"1 4 4", status=1)
    installed(*grade, "--mode", "exact", stdin=b"1 4", status=2)


def test_the_python_example(installed):
    installed("verify", EXAMPLES / "python-plugin/circle-area.py")
    grade = "grade", "--problems", EXAMPLES / "python-plugin", "circle-area", "--test", "sample-1"
    installed(*grade, "-", stdin=b"3.1415930")
    installed(*grade, "-", stdin=b"3.1416", status=1)


def test_grpcurl_needs_only_reflection(server):
    shown = output_of(EXAMPLES / "grpcurl.sh", server.address)
    assert "VERDICT_ACCEPTED" in shown and '"p99"' in shown and '"SERVING"' in shown
    assert "assay.v1.ProblemService" in output_of("grpcurl", "-plaintext", server.address, "list")


def test_a_client_generated_from_the_installed_protos(server, prefix, tmp_path):
    protos = prefix / "share/assay/proto"
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    outputs = f"--python_out={tmp_path}", f"--grpc_out={tmp_path}"
    output_of("protoc", f"-I{protos}", plugin, *outputs, *protos.glob("assay/v1/*.proto"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    shown = output_of(sys.executable, EXAMPLES / "client.py", server.address, env=environment)
    accepted, wrong = shown.splitlines()
    assert "VERDICT_ACCEPTED" in accepted and "without commas" in wrong
