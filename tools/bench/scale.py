"""Measures what many waiters, many problems and many tests cost a server."""

import argparse
import contextlib
import os
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from assay.v1 import judge_service_pb2 as api
from assay.v1.judge_service_pb2_grpc import JudgeServiceStub
from assay.v1.problem_service_pb2 import ListProblemsRequest
from assay.v1.problem_service_pb2_grpc import ProblemServiceStub
from assay.v1.submission_pb2 import VERDICT_ACCEPTED, VERDICT_COMPILE_ERROR, Program, Submission

WAITERS = 10_000
TEST_COUNTS = 1000, 10_000
SUM = Program(
    language="c",
    source=b"""#include <stdio.h>
int main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }""",
)


def check(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(failure)


def wait_until(condition: Callable[[], bool], failure: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        check(time.monotonic() < deadline, failure)
        time.sleep(0.1)


class Server:
    def __init__(self, pid: int, address: str, metrics_url: str) -> None:
        self.proc = Path(f"/proc/{pid}")
        self.address = address
        self.metrics_url = metrics_url
        channel = grpc.insecure_channel(address)
        self.judging = JudgeServiceStub(channel)
        self.problems = ProblemServiceStub(channel)

    def submit(self, problem: str, program: Program) -> str:
        request = api.CreateSubmissionRequest(problem=problem, program=program)
        return str(self.judging.CreateSubmission(request).name)

    def judge(self, problem: str, program: Program) -> Submission:
        request = api.WaitSubmissionRequest(name=self.submit(problem, program))
        record: Submission = self.judging.WaitSubmission(request)
        return record

    def status(self, field: str) -> int:
        lines = (self.proc / "status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field + ":"))

    def megabytes(self, field: str = "VmRSS") -> float:
        return self.status(field) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """Of its own threads, without the sandboxes and their programs."""
        user, system = (self.proc / "stat").read_text().rpartition(") ")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def has_waiters(self, count: int) -> bool:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        lines = opener.open(self.metrics_url).read().decode().splitlines()
        return f'assay_calls_in_progress{{kind="watching"}} {count}' in lines


@contextlib.contextmanager
def serve(assay: Path, problems: Path) -> Iterator[Server]:
    """A new server that judges only C."""
    with tempfile.TemporaryDirectory() as data, Path(data, "log").open("w+") as log:
        command: list[str | Path] = [assay, "serve", "--data", data, "--problems", problems]
        command += ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--only-languages", "c"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                assert process.stdout is not None
                greetings = [process.stdout.readline() for _ in range(2)]
                check(all(greetings), "the server did not start: " + Path(log.name).read_text())
                yield Server(process.pid, *(line.split()[-1] for line in greetings))
            finally:
                process.terminate()


def write_sum(folder: Path, test_count: int) -> None:
    tests = folder / "data/secret"
    tests.mkdir(parents=True)
    (folder / "problem.yaml").write_text("problem_format_version: 2025-09\nlimits: {time_limit: 2}")
    for number in range(test_count):
        (tests / f"{number:05}.in").write_text(f"{number} 1\n")
        (tests / f"{number:05}.ans").write_text(f"{number + 1}\n")


def seconds_to_verdict(server: Server) -> float:
    """The program is in the cache, so that no compiler's time hides the server's."""
    times = []
    for _ in range(40):
        start = time.perf_counter()
        record = server.judge("sum", SUM)
        times.append(time.perf_counter() - start)
        check(record.verdict == VERDICT_ACCEPTED, f"not accepted: {record}")
    return statistics.median(times)


@contextlib.contextmanager
def waiting_for(server: Server, names: list[str]) -> Iterator[list[grpc.Future]]:
    # On a connection of their own, as other clients would be.
    with grpc.insecure_channel(server.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        wait = JudgeServiceStub(channel).WaitSubmission
        calls = [wait.future(api.WaitSubmissionRequest(name=name)) for name in names]
        wait_until(lambda: server.has_waiters(len(calls)), "not all waiters got in")
        yield calls
    wait_until(lambda: server.has_waiters(0), "some waiters stayed")


def waiters(options: argparse.Namespace, scratch: Path) -> None:
    write_sum(scratch / "sum", 3)
    unjudged = Program(language="python", source=b"print(0)")
    with serve(options.assay, scratch) as server:
        with ThreadPoolExecutor(16) as pool:
            names = list(pool.map(lambda _: server.submit("sum", unjudged), range(WAITERS)))
        check(len(set(names)) == WAITERS, "the submissions are not distinct")
        seconds_to_verdict(server)
        print(f"no waiters: {server.status('Threads')} threads, {server.megabytes():.0f} MB")
        rounds, threads, memory = [], [], []
        for _ in range(5):
            without = seconds_to_verdict(server)
            with waiting_for(server, names) as calls:
                rounds.append((without, seconds_to_verdict(server)))
                threads.append(server.status("Threads"))
                memory.append(f"{server.megabytes():.0f}")
                check(not any(call.done() for call in calls), "a waiter ended early")
        peak = server.megabytes("VmHWM")

        with waiting_for(server, names) as calls:
            for name, call in zip(names, calls, strict=True):
                cancelled = server.judging.CancelSubmission(api.CancelSubmissionRequest(name=name))
                check(call.result(120) == cancelled, f"the waiter for {name} got another record")

    without, among = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"{WAITERS:,} waiters: at most {max(threads)} threads and {peak:.0f} MB")
    print(f"resident in each round: {', '.join(memory)} MB")
    print(f"a new submission: {among * 1e3:.1f} ms against {without * 1e3:.1f} ms,", end=" ")
    print(f"{among / without:.2f}×")


def list_all(server: Server) -> tuple[float, dict[str, str], list[str]]:
    """The seconds that it took, each problem's revision, and the broken problems."""
    revisions: dict[str, str] = {}
    broken: list[str] = []
    request = ListProblemsRequest(page_size=1000)
    start = time.perf_counter()
    while True:
        page = server.problems.ListProblems(request)
        revisions |= {problem.id: problem.revision for problem in page.problems}
        broken += (problem.id for problem in page.broken)
        if not page.next_page_token:
            return time.perf_counter() - start, revisions, broken
        request.page_token = page.next_page_token


def listing(options: argparse.Namespace, scratch: Path) -> None:
    with serve(options.assay, scratch) as server:
        _, built_in, _ = list_all(server)
    with serve(options.assay, options.folder) as server:
        first, revisions, broken = list_all(server)
        second, *again = list_all(server)
        peak = server.megabytes("VmHWM")
    check(len(revisions) > len(built_in), f"{options.folder} has no problem that loads")
    check(again == [revisions, broken], "the two listings differ")
    print(f"{len(revisions):,} problems and {len(broken):,} broken ones, in {peak:.0f} MB")
    print(f"second listing: {second:.2f} s against {first:.2f} s, {second / first:.3f}×")


def cpu_seconds_to_judge(server: Server, test_count: int) -> float:
    before = server.cpu_seconds()
    request = api.WatchSubmissionRequest(name=server.submit(f"sum-{test_count}", SUM))
    events = list(server.judging.WatchSubmission(request))
    used = server.cpu_seconds() - before
    record = events[-1].submission
    streamed = [event.test for event in events if event.HasField("test")]
    check(record.verdict == VERDICT_ACCEPTED, f"not accepted: {record.reason}")
    check(len(streamed) == test_count, f"{len(streamed)} of {test_count} tests were streamed")
    check(streamed == list(record.program.tests), "the stream differs from the record")
    return used


def many_tests(options: argparse.Namespace, scratch: Path) -> None:
    for count in TEST_COUNTS:
        write_sum(scratch / f"sum-{count}", count)
    with serve(options.assay, scratch) as server:
        # The first submission to a revision loads and stores it.
        for count in TEST_COUNTS:
            record = server.judge(f"sum-{count}", Program(language="c", source=b"?"))
            check(record.verdict == VERDICT_COMPILE_ERROR, f"not a compile error: {record}")
        rounds = [[cpu_seconds_to_judge(server, count) for count in TEST_COUNTS] for _ in range(3)]
    few, many = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"the server's CPU, {TEST_COUNTS[1]:,} tests against {TEST_COUNTS[0]:,}:", end=" ")
    print(f"{many:.2f} s against {few:.2f} s, {many / few:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay", type=Path)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("waiters").set_defaults(measure=waiters)
    commands.add_parser("many-tests").set_defaults(measure=many_tests)
    lister = commands.add_parser("listing")
    lister.set_defaults(measure=listing)
    lister.add_argument("folder", type=Path, help="a folder of problems")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.measure(options, Path(scratch))


if __name__ == "__main__":
    main()
