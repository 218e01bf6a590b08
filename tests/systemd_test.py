"""The unit under a real systemd. It changes the system, so only tools/cgroup-v2-guest runs it."""

import socket
import subprocess
from pathlib import Path

import pytest
from packages import SUM_IN_C, one_test, write

from harness import PREFIX, wait_until

pytestmark = pytest.mark.skipif(socket.gethostname() != "assay-guest", reason="it needs the guest")
UNIT = "assay@serve"
SERVER = "--server", "127.0.0.1:50051"


def systemctl(*arguments):
    return subprocess.check_output(["systemctl", *arguments, UNIT], text=True).strip()


def shown(name):
    return systemctl("show", "--value", "--property", name)


def start(flags):
    write(Path("/etc/assay"), {"serve.env": f"ASSAY_FLAGS={flags}\n"})
    systemctl("start")


def is_listening():
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", 50051)) == 0


@pytest.fixture(scope="module", autouse=True)
def installed():
    Path("/opt/assay").mkdir(parents=True)
    for command in (
        ["mount", "--bind", PREFIX, "/opt/assay"],
        ["useradd", "--system", "assay"],
        ["cp", "/opt/assay/share/assay/systemd/assay@.service", "/etc/systemd/system"],
        ["systemctl", "daemon-reload"],
    ):
        subprocess.run(command, check=True)
    write(Path("/srv/problems/sum"), one_test(seconds=10, mib=64))
    yield
    subprocess.run(["journalctl", "--no-pager", "--unit", UNIT], check=True)


def test_it_judges_in_its_cgroup_and_comes_back_after_a_crash(assay):
    def judge(source, status):
        return assay.json("judge", "sum", assay.file("a.c", source), *SERVER, status=status)

    start("--problems /srv/problems --only-languages c")
    wait_until(is_listening)
    first = shown("MainPID")
    hog = (
        "volatile char a[1 << 28]; int main() { for (int i = 0; i < 1 << 28; i += 4096) a[i] = 1; }"
    )
    assert judge(hog, 1)["verdict"] == "VERDICT_MEMORY_LIMIT_EXCEEDED"
    assert judge(SUM_IN_C, 0)["verdict"] == "VERDICT_ACCEPTED"
    assert list(Path("/sys/fs/cgroup" + shown("ControlGroup")).glob("assay-*-*"))
    assert shown("MainPID") == first

    systemctl("kill", "--kill-whom=main", "--signal=KILL")
    wait_until(lambda: shown("MainPID") not in (first, "0") and is_listening())
    assert judge(SUM_IN_C, 0)["name"] == "submissions/3"
    assert list(Path("/sys/fs/cgroup" + shown("ControlGroup")).glob("assay-*-*"))
    systemctl("stop")
    assert shown("Result") == "success"


def test_bad_flags_are_not_retried():
    start("--no-such-flag")
    wait_until(lambda: shown("ActiveState") == "failed")
    assert (shown("ExecMainStatus"), shown("NRestarts")) == ("2", "0")
