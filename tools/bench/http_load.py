"""Measures what HTTP costs against gRPC, and what waiting requests cost a health check."""

import argparse
import contextlib
import http.client
import json
import resource
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from assay.v1 import judge_service_pb2 as api
from assay.v1.judge_service_pb2_grpc import JudgeServiceStub
from assay.v1.submission_pb2 import Program, Run, RunOptions

WAITING = 2000
CLIENTS = 8
SUBMISSIONS = 400
WAIT = "/submissions?wait=true"
# A client. It returns what the program printed.
Submit = Callable[[str], str]


@dataclass
class Server:
    pid: int
    grpc_address: str
    port: int

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def footprint(self) -> str:
        lines = Path(f"/proc/{self.pid}/status").read_text().splitlines()
        status = dict(line.split()[:2] for line in lines if len(line.split()) > 1)
        return f"{status['Threads:']} threads, {int(status['VmRSS:']) * 1024 / 1e6:.0f} MB"


def check(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(failure)


@contextlib.contextmanager
def serve(assay: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as data, Path(data, "log").open("w") as log:
        command: list[str | Path] = [assay, "serve", "--data", data, "--drain-seconds", "0"]
        command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                assert process.stdout is not None
                address, url = (process.stdout.readline().split()[-1] for _ in range(2))
                yield Server(process.pid, address, int(url.rpartition(":")[2]))
            finally:
                process.terminate()


def ask(connection: http.client.HTTPConnection, path: str, source: str | None = None) -> Any:
    if source is None:
        connection.request("GET", path)
    else:
        connection.request("POST", path, json.dumps({"source_code": source, "language_id": 71}))
    response = connection.getresponse()
    body = response.read()
    check(response.status < 300, f"{path}: {body!r}")
    return json.loads(body or "null")


def over_http(server: Server) -> Submit:
    connection = server.connect()
    return lambda source: str(ask(connection, WAIT, source)["stdout"])


def over_grpc(server: Server) -> Submit:
    """The same recorded run: plain, and thus one process."""
    judging = JudgeServiceStub(grpc.insecure_channel(server.grpc_address))

    def submit(source: str) -> str:
        program = Program(language="python", source=source.encode())
        run = Run(options=RunOptions(plain=True))
        name = judging.CreateSubmission(api.CreateSubmissionRequest(program=program, run=run)).name
        record = judging.WaitSubmission(api.WaitSubmissionRequest(name=name))
        return str(record.program.run.output.decode())

    return submit


def submissions_per_second(clients: list[Submit]) -> float:
    def work(submit: Submit) -> None:
        for number in range(SUBMISSIONS // CLIENTS):
            check(submit(f"print({number})") == f"{number}\n", "a program printed something else")

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as threads:
        list(threads.map(work, clients))
    return SUBMISSIONS / (time.perf_counter() - start)


def rate(server: Server) -> None:
    kinds = [[make(server) for _ in range(CLIENTS)] for make in (over_http, over_grpc)]
    kinds[0][0]("print()")  # It runs the language's self-test.
    rounds = [[submissions_per_second(clients) for clients in kinds] for _ in range(7)]
    by_http, by_grpc = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"HTTP {by_http:.1f} a second, gRPC {by_grpc:.1f}, {by_http / by_grpc:.2f}×")


def health_checks(server: Server) -> list[float]:
    """In milliseconds and in order, each on a new connection."""
    times = []
    for _ in range(500):
        start = time.perf_counter()
        with contextlib.closing(server.connect()) as connection:
            ask(connection, "/")
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.005)
    return sorted(times)


def waiting(server: Server) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    over_http(server)("print()")
    before, footprint = health_checks(server), server.footprint()
    connections = [server.connect() for _ in range(WAITING + 100)]
    body = json.dumps({"source_code": "import time; time.sleep(9)", "language_id": 71})
    for connection in connections:
        connection.request("POST", WAIT, body)
    for _ in range(600):
        if ask(server.connect(), "/workers")[0]["size"] >= WAITING:
            break
        time.sleep(0.1)
    time.sleep(15)  # The threads that queued them end when they have been idle.
    during = health_checks(server)
    check(sum(map(is_waiting, connections)) >= WAITING, "too few requests were still waiting")
    print(f"none waiting: {footprint}; {WAITING:,} waiting: {server.footprint()}")
    for name, place in ("median", 250), ("99th percentile", 495), ("slowest", 499):
        now, then = during[place], before[place]
        print(f"health check, {name}: {now:.2f} ms against {then:.2f} ms, {now / then:.2f}×")


def is_waiting(connection: http.client.HTTPConnection) -> bool:
    try:
        connection.sock.recv(1, socket.MSG_DONTWAIT)
    except BlockingIOError:
        return True
    return False


def main() -> None:
    measures = {"rate": rate, "waiting": waiting}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay", type=Path)
    parser.add_argument("measure", choices=measures)
    options = parser.parse_args()
    with serve(options.assay) as server:
        measures[options.measure](server)


if __name__ == "__main__":
    main()
