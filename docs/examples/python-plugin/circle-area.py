#!/usr/bin/env python3
"""A plugin without the SDK: read a radius, and print the circle's area to within 1e-6."""

import hashlib
import math
import sys
import time

from google.protobuf import proto
from google.protobuf.duration_pb2 import Duration

from assay.v1.comparison_pb2 import Comparison
from assay.v1.problem_pb2 import Limits, Sample
from assay.v1.solver_pb2 import SolverRequest, SolverResponse

MAX_RADIUS = 10_000


def describe() -> SolverResponse.Describe:
    return SolverResponse.Describe(
        title="Circle area",
        limits=Limits(cpu_time=Duration(seconds=1), memory_bytes=128 << 20),
        comparison=Comparison(absolute_tolerance=1e-6, relative_tolerance=1e-6),
        samples=[Sample(input=b"1\n", answer=b"3.141593\n")],
        tests=[SolverResponse.Describe.Test(name="largest", input=b"%d\n" % MAX_RADIUS)],
    )


def solve(text: bytes) -> SolverResponse.Solve.Result:
    radius = text.strip()
    if not (radius.isdigit() and len(radius) < 9 and 1 <= int(radius) <= MAX_RADIUS):
        error = f"line 1, column 1: expected a radius from 1 to {MAX_RADIUS}"
        return SolverResponse.Solve.Result(invalid_input=error)
    start = time.perf_counter_ns()
    result = SolverResponse.Solve.Result(answer=b"%.9f\n" % (math.pi * int(radius) ** 2))
    result.solve_time.FromNanoseconds(time.perf_counter_ns() - start)
    return result


def generate(seed: int, size: int) -> bytes:
    # A hash never changes, which the random module does not promise.
    draw = int.from_bytes(hashlib.sha256(b"%d" % seed).digest())
    return b"%d\n" % (1 + draw % (MAX_RADIUS * size // 100))


def respond(request: SolverRequest) -> SolverResponse:
    response = SolverResponse(id=request.id)
    match request.WhichOneof("request"):
        case "describe":
            response.describe.CopyFrom(describe())
        case "solve":
            response.solve.results.extend(map(solve, request.solve.inputs))
        case "generate":
            response.generate.input = generate(request.generate.seed, request.generate.size)
        case _:
            response.failure = "unknown request"
    return response


def main() -> None:
    with open(0, "rb") as requests, open(1, "wb") as responses:
        sys.stdout = sys.stderr  # Keeps a stray print out of the channel.
        while (request := proto.parse_length_prefixed(SolverRequest, requests)) is not None:  # type: ignore[arg-type]
            proto.serialize_length_prefixed(respond(request), responses)  # type: ignore[arg-type]
            responses.flush()


if __name__ == "__main__":
    main()
