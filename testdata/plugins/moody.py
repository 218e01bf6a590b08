#!/usr/bin/env python3
"""A plugin that echoes its input, unless the input names a way to misbehave."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from google.protobuf import proto

from assay.v1.solver_pb2 import SolverRequest, SolverResponse

requests, responses = sys.stdin.buffer, sys.stdout.buffer


def send(response):
    proto.serialize_length_prefixed(response, responses)
    responses.flush()


def solve(text, response):
    mood, _, argument = text.decode().strip().partition(" ")
    hoard = []
    match mood:
        case "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "raise":
            raise ValueError("last words")
        case "exit":
            sys.exit(0)
        case "loop":
            while True:
                pass
        case "flood":
            while True:
                os.write(1, b"y\n" * 4096)
        case "flood-stderr":
            while True:
                os.write(2, b"y\n" * 4096)
        case "huge":
            text = b"7" * (65 << 20)
        case "hoard":
            while len(hoard) < 100:
                hoard.append(b"x" * (10 << 20))
            time.sleep(60)
        case "child-hoards":
            subprocess.run([sys.executable, "-c", "import time; x=b'x'*(1<<29); time.sleep(60)"])
        case "garbage":
            os.write(1, b"\x03\xff\xff\xff")
            time.sleep(60)
        case "wrong-id":
            response.id += 1
        case "wrong-kind":
            response.generate.input = b"1"
            return
        case "no-results":
            response.solve.SetInParent()
            return
        case "empty-result":
            response.solve.results.add()
            return
        case "pid":
            text = b"%d" % os.getpid()
        case "environment":
            text = " ".join(os.environ).encode()
        case "hold":  # Says that it started, then waits for leave to go on.
            Path(f"{argument}.tmp").write_text(str(os.getpid()))
            Path(f"{argument}.tmp").rename(f"{argument}.started")
            while not Path(f"{argument}.go").exists():
                time.sleep(0.01)
    response.solve.results.add(answer=text)


while (request := proto.parse_length_prefixed(SolverRequest, requests)) is not None:
    response = SolverResponse(id=request.id)
    if request.HasField("describe"):
        response.describe.title = "Moody \x1b[31m"
        response.describe.limits.cpu_time.seconds = 1
        response.describe.limits.memory_bytes = 64 << 20
        response.describe.samples.add(input=b"1", answer=b"2")
        response.describe.tests.add(name="crashing", input=b"crash")
    elif request.HasField("generate"):
        response.generate.input = b"%d" % os.getpid()
    for text in request.solve.inputs:
        solve(text, response)
    send(response)
