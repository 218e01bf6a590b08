"""Plugins that misbehave, and the catalog that finds them."""

import os
import shutil
import signal

import pytest

from assay.v1.problem_service_pb2 import SolveRequest
from assay.v1.submission_pb2 import VERDICT_ACCEPTED
from harness import TESTDATA, Hold, fails_with, grade_request, is_running, wait_until

PLUGINS = TESTDATA / "plugins"


def solve(server, text):
    return server.problems.Solve(SolveRequest(problem="moody", input=text)).answer


@pytest.mark.parametrize(
    ("mood", "cause"),
    [
        ("crash", "asked to solve: it died of signal 11"),
        ("raise", "ValueError: last words"),
        ("exit", "exited with code 0 without a reply"),
        ("loop", "did not reply within 3s"),
        ("flood", "something other than its reply"),
        ("flood-stderr", "did not reply within 3s"),
        ("huge", "above the limit of 64 MiB"),
        ("hoard", "more than 400 MiB"),
        ("child-hoards", "more than 400 MiB"),
        ("garbage", "something other than its reply"),
        ("wrong-id", "something other than its reply"),
        ("wrong-kind", "another kind of request"),
        ("no-results", "0 results for 1"),
        ("empty-result", "neither an answer nor an error"),
    ],
)
def test_a_fault_costs_one_call_and_is_the_judges(serve, mood, cause):
    seconds = "3" if "within" in cause else "60"
    server = serve("--problems", PLUGINS, "--plugin-seconds", seconds, "--plugin-memory-mib", "400")
    with fails_with("INTERNAL", cause):
        server.grade("moody", mood.encode(), b"")
    assert server.grade("moody", b"fine", b"fine").verdict == VERDICT_ACCEPTED
    assert len(server.records()) == 1


def test_a_crash_costs_only_its_own_item(server):
    texts = [b"1", b"crash", b"2", b"3", b"exit", b"4"]
    results = server.batch(grade_request("moody", text, text) for text in texts)
    assert [result.error.code for result in results] == [0, 13, 0, 0, 13, 0]
    assert all(result.submission.verdict == VERDICT_ACCEPTED for result in results[2:4])


def test_a_fault_on_the_problems_own_test_is_the_judges(server):
    with fails_with("INTERNAL", "test crashing of moody"):
        server.grade("moody", None, b"", test="crashing")


def test_a_plugin_stays_alive_and_its_death_between_calls_costs_nothing(server):
    pid = int(solve(server, b"pid"))
    assert int(solve(server, b"pid")) == pid
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_running(pid))
    assert int(solve(server, b"pid")) != pid


def test_an_idle_plugin_is_stopped(serve):
    server = serve("--problems", PLUGINS, "--plugin-idle-seconds", "1")
    pid = int(solve(server, b"pid"))
    wait_until(lambda: not is_running(pid))
    assert solve(server, b"back") == b"back"


def test_a_busy_plugin_dies_with_a_killed_server(server, tmp_path):
    hold = Hold(server, tmp_path / "hold")
    server.kill()
    wait_until(lambda: not is_running(hold.pid))


def test_a_plugin_does_not_see_the_servers_secrets(serve, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "x")
    monkeypatch.setenv("ASSAY_PLUGIN_SETTING", "x")
    names = solve(serve("--problems", PLUGINS), b"environment").split()
    assert b"ASSAY_PLUGIN_SETTING" in names and b"DATABASE_PASSWORD" not in names


def test_a_new_or_changed_plugin_takes_effect_as_a_new_revision(serve, tmp_path):
    folder = tmp_path / "plugins"
    folder.mkdir()
    server = serve("--problems", folder)
    plugin = folder / "moody.py"
    shutil.copy(PLUGINS / "moody.py", plugin)
    before = server.grade("moody", b"a", b"a")
    plugin.chmod(0o755)
    plugin.write_text(plugin.read_text().replace("answer=text", "answer=text * 2"))
    after = server.grade("moody", b"a", b"aa")
    assert before.verdict == after.verdict == VERDICT_ACCEPTED
    assert before.problem_revision != after.problem_revision


def test_broken_plugins_are_reported_and_skipped(assay):
    assay.file("README.md", "not a plugin")
    assay.file("unmarked.py", "#!/usr/bin/env python3\n")
    (assay.folder / assay.file("quits", "#!/bin/sh\necho no licence >&2; exit 7\n")).chmod(0o755)
    listing = assay("problems", "--problems", ".", "--problems", PLUGINS)
    assert "boj-2480" in listing and r"Moody \x1b[31m" in listing
    quits, unmarked = assay.stderr.splitlines()
    assert "exited with code 7" in quits and "no licence" in quits
    assert "chmod +x" in unmarked
    assay("solve", "quits", "--problems", ".", status=3)


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        (b"#!/usr/bin/env python3\r\n", "ends in CRLF"),
        (b"\xef\xbb\xbf#!/usr/bin/env python3\n", "no byte-order mark"),
        (b"", "must start with a line such as #!"),
    ],
)
def test_a_script_that_cannot_start_is_told_why(assay, start, cause):
    script = assay.folder / "saved.py"
    script.write_bytes(start + b"pass\n")
    script.chmod(0o755)
    assay("solve", script, status=3)
    assert cause in assay.stderr


def test_a_duplicate_id_is_a_configuration_error(assay):
    shutil.copy(PLUGINS / "moody.py", assay.folder / "boj-2480.py")
    assay("serve", "--listen", "127.0.0.1:0", "--problems", ".", status=2)
    assert "two problems have the id boj-2480" in assay.stderr


def test_verify_finds_what_is_wrong_with_a_plugin(assay):
    report = assay.json("verify", PLUGINS / "moody.py", status=1)
    failed = {c["name"]: c["detail"] for c in report["checks"] if c["outcome"] == "OUTCOME_FAILED"}
    assert "sample 1: the reference disagrees" in failed.pop("samples")
    assert "crashing" in failed.pop("tests")
    assert "crashing" in failed.pop("state")
    assert "two different inputs" in failed.pop("seeds")
    assert not failed
