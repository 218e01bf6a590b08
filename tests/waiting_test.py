"""Calls that wait for a long time, and the connections under them."""

import json
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from packages import SUM

from assay.v1.submission_pb2 import Submission
from harness import ASSAY, PATIENCE, SOLUTIONS, fails_with, verdict, wait_until

RIGHT = (SOLUTIONS / "boj-2480/accepted/plain.c").read_text()
METRICS = "--metrics", "127.0.0.1:0"
WATCHING = 'assay_calls_in_progress{kind="watching"}'


def unjudged(server):
    """A submission that stays queued, since these servers take only C."""
    return server.submit("boj-2480", SUM, "python").name


def test_waiters_hold_no_threads_and_block_no_calls(serve_on_each):
    server = serve_on_each(*METRICS)
    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(unjudged, [server] * 300))
    threads = server.count("status", "Threads")
    waits = [server.start_waiting(name) for name in names]
    watches = [server.watch(name) for name in names]
    assert {next(watch).submission.state for watch in watches} == {Submission.STATE_QUEUED}
    wait_until(lambda: server.metric(WATCHING) == 600)
    assert server.count("status", "Threads") < threads + 100

    assert verdict(server.judge("boj-2480", RIGHT)) == "ACCEPTED"
    assert server.get(names[7]).state == Submission.STATE_QUEUED
    cancelled = server.cancel(names[7])
    assert cancelled.state == Submission.STATE_CANCELLED
    assert waits[7].result() == list(watches[7])[-1].submission == cancelled
    assert sum(wait.done() for wait in waits) == 1

    for call in waits + watches:
        call.cancel()
    wait_until(lambda: server.metric(WATCHING) == 0)


def test_too_many_waiters_are_refused_where_an_operator_sees_it(serve_on_each):
    server = serve_on_each("--watcher-limit", "3", "--quiet", *METRICS)
    name = unjudged(server)
    waits = [server.start_waiting(name) for _ in range(3)]
    wait_until(lambda: server.metric(WATCHING) == 3)
    with fails_with("RESOURCE_EXHAUSTED", "watching"):
        server.wait(name)
    with fails_with("RESOURCE_EXHAUSTED", "watching"):
        next(server.watch(name))

    cancelled = server.cancel(name)
    assert [wait.result() for wait in waits] == [cancelled] * 3
    assert server.wait(name) == cancelled
    server.stop()
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    refused = [line["method"] for line in lines if line.get("code") == "RESOURCE_EXHAUSTED"]
    assert refused == ["WaitSubmission", "WatchSubmission"]


def test_a_client_may_ping_every_second(serve):
    server = serve("--slots", "0")
    name = unjudged(server)
    options = [("grpc.keepalive_time_ms", 1000), ("grpc.http2.max_pings_without_data", 0)]
    with grpc.insecure_channel(server.address, options) as channel:
        waiting = server.through(channel).start_waiting(name)
        time.sleep(6)  # gRPC's default is to hang up after the third ping that comes too soon.
        assert server.cancel(name) == waiting.result()


def test_a_command_notices_a_frozen_server(serve, assay):
    server = serve("--slots", "0")
    command = [ASSAY, "judge", "boj-2480", assay.file("right.c", RIGHT), "--server", server.address]
    with subprocess.Popen(command, cwd=assay.folder, stderr=subprocess.PIPE, text=True) as client:
        try:
            wait_until(server.records)
            server.process.send_signal(signal.SIGSTOP)
            _, errors = client.communicate(timeout=PATIENCE)
        finally:
            client.kill()
    assert client.returncode == 3 and server.address in errors
