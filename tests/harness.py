"""Runs the real program and talks to it with generated clients."""

import contextlib
import copy
import json
import os
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

import grpc
import pytest

from assay.v1 import (
    grader_service_pb2,
    grader_service_pb2_grpc,
    judge_service_pb2,
    judge_service_pb2_grpc,
    problem_service_pb2,
    problem_service_pb2_grpc,
    submission_pb2,
)

PREFIX = Path(os.environ["ASSAY_PREFIX"]).resolve()
ASSAY = PREFIX / "bin/assay"
TESTDATA = Path("testdata").absolute()
SOLUTIONS = TESTDATA / "solutions"
SANITIZED = "ASSAY_SANITIZED" in os.environ
long_search = pytest.mark.skipif(SANITIZED, reason="another test takes sanitizers through a search")
IN_GUEST = "ASSAY_TEST_CGROUP" in os.environ
PATIENCE = 120
NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
SIGUSR1_MASK = 1 << (signal.SIGUSR1 - 1)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def proc_field(pid, file, name):
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(name + ":"))


def threads_of(pid):
    try:
        return list(Path(f"/proc/{pid}/task").iterdir())
    except OSError:
        return []


@contextlib.contextmanager
def fails_with(code, text=""):
    with pytest.raises(grpc.RpcError) as caught:
        yield
    assert caught.value.code().name == code, caught.value.details()
    assert text in caught.value.details()


def grade_request(problem="boj-2480", input=b"3 3 6\n", output=b"1300\n", **fields):
    return grader_service_pb2.GradeOutputRequest(
        problem=problem, input=input, output=output, **fields
    )


def program(source, language="c", file_name=""):
    source = source if isinstance(source, bytes) else source.encode()
    return submission_pb2.Program(source=source, language=language, file_name=file_name)


def verdict(message):
    return submission_pb2.Verdict.Name(message.verdict).removeprefix("VERDICT_")


def kind(change):
    return grader_service_pb2.Change.Kind.Name(change.kind).removeprefix("KIND_")


def cgroups_of(pid):
    """The folders that Assay made for the process."""
    for line in Path(f"/proc/{pid}/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if "/assay-" in path:
            # A container may see only the end of the path.
            parts = path.split("/")
            ends = (Path("/sys/fs/cgroup", controllers, *parts[i:]) for i in range(len(parts)))
            yield next(folder for folder in ends if folder.exists())


class Cli:
    """Runs commands in a folder of their own, with their own records."""

    def __init__(self, folder, program=ASSAY):
        self.folder = folder
        self.program = program

    def __call__(self, *arguments, stdin=b"", status=0):
        result = subprocess.run(
            [self.program, *arguments],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=os.environ | {"ASSAY_DATA": str(self.folder / "data")},
            timeout=4 * PATIENCE,
        )
        assert result.returncode == status, (result.stdout, result.stderr)
        self.stderr = result.stderr.decode()
        return result.stdout.decode()

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def file(self, name, content):
        (self.folder / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return name


class Daemon:
    def __init__(self, data, log, command, greeting, flags, wrapper=(), program=ASSAY):
        self.data = data
        self.log = log
        with log.open("ab") as stderr:
            self.process = subprocess.Popen(
                [*wrapper, program, command, "--data", data, *flags],
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        self.greeting = self.process.stdout.readline().decode()
        assert self.greeting.startswith(greeting), log.read_text()
        if "--http" in flags:
            self.url = self.process.stdout.readline().decode().split()[-1]
        if "--metrics" in flags:
            self.metrics_url = self.process.stdout.readline().decode().split()[-1]

    def boxes(self):
        """The processes below it, each with its cgroups."""
        found = {}
        parents = [self.process.pid]
        for parent in parents:
            with contextlib.suppress(OSError, RuntimeError):
                for listing in Path(f"/proc/{parent}/task").glob("*/children"):
                    parents += map(int, listing.read_text().split())
                found[parent] = list(cgroups_of(parent))
        del found[self.process.pid]
        return found

    def paused(self):
        """The programs and compilers below it that wait for SIGUSR1, parents first."""
        found = []
        parents = [self.process.pid]
        for parent in parents:
            for listing in threads_of(parent):
                with contextlib.suppress(OSError):
                    parents += map(int, (listing / "children").read_text().split())
            with contextlib.suppress(OSError):
                command = Path(f"/proc/{parent}/cmdline").read_bytes()
                caught = int(proc_field(parent, "status", "SigCgt"), 16)
                if command.startswith((b"/program/", b"/bin/sh")) and caught & SIGUSR1_MASK:
                    found.append(parent)
        return found

    def resume_until(self, condition):
        """Lets all that pauses go on until the condition holds. Returns how many there were."""
        resumed = set()

        def step():
            if condition():
                return True
            for pid in self.paused():
                resumed.add(pid)
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGUSR1)
            return False

        wait_until(step)
        return len(resumed)

    def count(self, file, field):
        """A number from /proc/PID/status or /proc/PID/io."""
        return int(proc_field(self.process.pid, file, field))

    def metric(self, name):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        lines = opener.open(self.metrics_url).read().decode().splitlines()
        return next((float(line.split()[-1]) for line in lines if line.startswith(name + " ")), 0)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Also proves that it neither crashed nor, under sanitizers, leaked."""
        if self.process.returncode != -signal.SIGKILL:
            self.process.terminate()
            self.process.send_signal(signal.SIGCONT)
            assert self.process.wait(PATIENCE) == 0, self.log.read_text()[-5000:]
        self.process.stdout.close()


class Server(Daemon):
    def __init__(self, data, log, *flags, **options):
        flags = flags if "--listen" in flags else ("--listen", "127.0.0.1:0", *flags)
        super().__init__(data, log, "serve", "listening on ", flags, **options)
        self.address = self.greeting.split()[-1]
        self.connect(grpc.insecure_channel(self.address, [("grpc.max_receive_message_length", -1)]))

    def connect(self, channel):
        self.channel = channel
        self.grader = grader_service_pb2_grpc.GraderServiceStub(channel)
        self.problems = problem_service_pb2_grpc.ProblemServiceStub(channel)
        self.judging = judge_service_pb2_grpc.JudgeServiceStub(channel)

    def through(self, channel):
        other = copy.copy(self)
        other.connect(channel)
        return other

    def submit(self, problem, source, language="c", file_name="", **fields):
        request = judge_service_pb2.CreateSubmissionRequest(
            problem=problem, program=program(source, language, file_name), **fields
        )
        return self.judging.CreateSubmission(request, timeout=PATIENCE)

    def wait(self, name, **fields):
        request = judge_service_pb2.WaitSubmissionRequest(name=name, **fields)
        return self.judging.WaitSubmission(request, timeout=PATIENCE)

    def start_waiting(self, name):
        request = judge_service_pb2.WaitSubmissionRequest(name=name)
        return self.judging.WaitSubmission.future(request, timeout=4 * PATIENCE)

    def finish(self, name):
        """Waits for a submission whose program or compiler pauses in this server."""
        waiting = self.start_waiting(name)
        self.resume_until(waiting.done)
        return waiting.result()

    def cancel(self, name):
        request = judge_service_pb2.CancelSubmissionRequest(name=name)
        return self.judging.CancelSubmission(request, timeout=PATIENCE)

    def upload(self, problem, archive):
        request = problem_service_pb2.UploadProblemRequest(
            problem=problem, chunk=archive.read_bytes()
        )
        return self.problems.UploadProblem(iter([request]), timeout=PATIENCE)

    def problem(self, problem):
        request = problem_service_pb2.GetProblemRequest(problem=problem)
        return self.problems.GetProblem(request, timeout=PATIENCE)

    def is_serving(self):
        check = self.channel.unary_unary("/grpc.health.v1.Health/Check")
        return check(b"", timeout=PATIENCE) == b"\x08\x01"

    def watch(self, name, **fields):
        request = judge_service_pb2.WatchSubmissionRequest(name=name, **fields)
        return self.judging.WatchSubmission(request)

    def call(self, method, **fields):
        """Any method that takes one request, by its name."""
        service = next(s for s in (self.problems, self.grader, self.judging) if hasattr(s, method))
        modules = problem_service_pb2, grader_service_pb2, judge_service_pb2
        request = next(
            vars(m)[f"{method}Request"] for m in modules if f"{method}Request" in vars(m)
        )
        return getattr(service, method)(request(**fields), timeout=PATIENCE)

    def changes(self, **fields):
        """Those so far, without the checkpoints."""
        changes = self.call("WatchChanges", until_now=True, **fields)
        return [change for change in changes if kind(change) != "CHECKPOINT"]

    def judge(self, *arguments, **fields):
        return self.wait(self.submit(*arguments, **fields).name)

    def grade(self, *arguments, **fields):
        return self.grader.GradeOutput(grade_request(*arguments, **fields), timeout=PATIENCE)

    def batch(self, requests):
        batch = grader_service_pb2.BatchGradeOutputsRequest(requests=requests)
        return self.grader.BatchGradeOutputs(batch, timeout=PATIENCE).results

    def get(self, name, **fields):
        return self.grader.GetSubmission(
            grader_service_pb2.GetSubmissionRequest(name=name, **fields)
        )

    def records(self, **filters):
        request = grader_service_pb2.ListSubmissionsRequest(**filters)
        found = []
        while True:
            page = self.grader.ListSubmissions(request)
            found += page.submissions
            if not page.next_page_token:
                return found
            request.page_token = page.next_page_token

    def stop(self):
        super().stop()
        self.channel.close()


class Hold:
    """A call that stays inside the moody plugin until released."""

    def __init__(self, server, path):
        self.path = path
        text = f"hold {path}".encode()
        self.future = server.grader.GradeOutput.future(grade_request("moody", text, text))
        wait_until(path.with_suffix(".started").exists)
        self.pid = int(path.with_suffix(".started").read_text())

    def release(self):
        self.path.with_suffix(".go").touch()
        return self.future.result(PATIENCE)
