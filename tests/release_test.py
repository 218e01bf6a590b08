"""The tarball, as an ordinary user gets it, and the systemd unit in it."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import SOLUTIONS, Server, verdict

(TARBALL,) = Path().absolute().glob("assay-*.tar.gz")
RIGHT = (SOLUTIONS / "boj-2480/accepted/plain.c").read_text()
# Root's home, with the checkout and the build environment, is closed to this user.
ORDINARY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] * (os.geteuid() == 0)
SANITIZER_OPTIONS = [f"{name}={value}" for name, value in os.environ.items() if "SAN_OPT" in name]
USER = [*ORDINARY, "env", "-i", "PATH=/usr/local/bin:/usr/bin:/bin", *SANITIZER_OPTIONS]


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, TARBALL.open("rb") as tarball:
        os.chmod(folder, 0o777)
        subprocess.run([*USER, "tar", "-xz"], stdin=tarball, cwd=folder, check=True)
        (unpacked,) = Path(folder).iterdir()
        yield unpacked


def test_it_serves_grades_and_judges(prefix, tmp_path):
    server = Server(
        prefix.parent / "data", tmp_path / "log", wrapper=USER, program=prefix / "bin/assay"
    )
    assert verdict(server.grade()) == verdict(server.judge("boj-2480", RIGHT)) == "ACCEPTED"
    server.stop()


def test_it_has_its_version_and_credits_its_libraries(prefix):
    version = subprocess.check_output([*USER, prefix / "bin/assay", "--version"], text=True)
    assert re.fullmatch(r"assay \d+\.\d+\.\d+\n", version)
    assert prefix.name == f"assay-{version.split()[1]}"
    assert "libgrpc " in (prefix / "share/assay/licenses/README").read_text()


def unit_for(prefix):
    text = (prefix / "share/assay/systemd/assay@.service").read_text()
    return text.replace("/opt/assay", str(prefix)).replace("/var/lib/", f"{prefix.parent}/state-")


def test_systemd_finds_no_fault_in_the_unit(prefix, tmp_path):
    if not shutil.which("systemd-analyze"):
        assert "CI" not in os.environ
        pytest.skip("systemd is not installed")
    unit = tmp_path / "assay@serve.service"
    unit.write_text(unit_for(prefix))
    verify = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
    result = subprocess.run(verify, capture_output=True, text=True)
    assert result.returncode == 0 and "assay" not in result.stderr, result.stderr


def test_the_units_command_starts_and_stops_cleanly(prefix):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(unit_for(prefix))
    line = unit["Service"]["ExecStart"].replace("%i", "serve")
    command = shlex.split(line.replace("$ASSAY_FLAGS", "--listen 127.0.0.1:0"))
    with subprocess.Popen([*USER, *command], stdout=subprocess.PIPE) as service:
        assert service.stdout.readline().startswith(b"listening on ")
        service.terminate()
    assert service.returncode == 0
