"""The server as an operator meets it: health, logs, overload and shutdown."""

import json
import os
import threading

import grpc

from assay.v1.submission_pb2 import VERDICT_ACCEPTED
from harness import PATIENCE, TESTDATA, Hold, fails_with, grade_request, is_running, wait_until

PLUGINS = TESTDATA / "plugins"
SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def health(server, service=b""):
    request = b"\x0a" + bytes([len(service)]) + service
    return server.channel.unary_unary("/grpc.health.v1.Health/Check")(request)


def test_reports_health_for_each_service(server):
    assert health(server) == health(server, b"assay.v1.GraderService") == SERVING
    with fails_with("NOT_FOUND"):
        health(server, b"other")


def test_logs_each_call_as_json(server):
    name = server.grade().name
    with fails_with("NOT_FOUND"):
        server.grade('"\n\\')
    server.stop()
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    assert [line["event"] for line in lines] == ["listening", "call", "call", "draining", "stopped"]
    assert (lines[1]["submission"], lines[1]["verdict"]) == (name, "VERDICT_ACCEPTED")
    assert (lines[2]["code"], lines[2]["problem"]) == ("NOT_FOUND", '"\\n\\')


def test_a_log_that_nobody_reads_holds_up_nothing(serve, tmp_path):
    os.mkfifo(tmp_path / "log")
    unread = os.open(tmp_path / "log", os.O_RDONLY | os.O_NONBLOCK)
    server = serve()
    for _ in range(1000):
        assert server.grade().verdict == VERDICT_ACCEPTED
    server.stop()
    os.close(unread)


def test_cancelling_a_call_stops_its_plugin(serve, tmp_path):
    server = serve("--problems", PLUGINS, "--plugin-seconds", "1000")
    hold = Hold(server, tmp_path / "hold")
    hold.future.cancel()
    wait_until(lambda: not is_running(hold.pid))
    assert server.records() == []


def test_a_deadline_ends_the_work(serve):
    server = serve("--problems", PLUGINS, "--plugin-seconds", "1000")
    server.grade("moody", b"warm", b"")
    with fails_with("DEADLINE_EXCEEDED"):
        server.grader.GradeOutput(grade_request("moody", b"loop"), timeout=1)
    wait_until(lambda: '"code":"CANCELLED"' in server.log.read_text())


def test_a_full_queue_refuses_at_once(serve, tmp_path):
    core = str(min(os.sched_getaffinity(0)))  # On one core, a problem gets two threads.
    server = serve("--problems", PLUGINS, "--queue-limit", "1", wrapper=["taskset", "-c", core])
    holds = [Hold(server, tmp_path / name) for name in ("a", "b")]
    calls = [server.grader.GradeOutput.future(grade_request("moody", b"1", b"1")) for _ in "12"]
    refused = wait_until(lambda: [call for call in calls if call.done()])[0]
    assert refused.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    for hold in holds:
        hold.release()
    calls.remove(refused)
    assert calls[0].result(PATIENCE).verdict == VERDICT_ACCEPTED


def test_sigterm_finishes_calls_in_progress_and_refuses_new_ones(server, tmp_path):
    hold = Hold(server, tmp_path / "hold")
    server.process.terminate()
    wait_until(lambda: health(server) == NOT_SERVING)
    with fails_with("UNAVAILABLE", "shutting down"):
        server.grade()
    assert hold.release().verdict == VERDICT_ACCEPTED
    assert server.process.wait(PATIENCE) == 0
    assert not is_running(hold.pid)


def test_a_drain_does_not_wait_for_ever(serve, tmp_path):
    server = serve("--problems", PLUGINS, "--drain-seconds", "1", "--plugin-seconds", "1000")
    hold = Hold(server, tmp_path / "hold")
    server.process.terminate()
    assert server.process.wait(PATIENCE) == 0
    assert hold.future.exception() is not None


def test_concurrent_callers_each_get_their_own_verdict(server):
    wrong = []

    def call(caller):
        for i in range(50):
            text = b"%d-%d" % (caller, i)
            graded = server.grade("moody", text, b"x", contestant=text.decode())
            if not graded.difference.answer.excerpt == graded.contestant == text.decode():
                wrong.append(graded)

    callers = [threading.Thread(target=call, args=(n,)) for n in range(16)]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert not wrong and len(server.records()) == 800


def test_a_port_in_use_is_an_error(server, assay):
    assay("serve", "--listen", server.address, status=3)
    assert f"cannot listen on {server.address}" in assay.stderr
