#!/usr/bin/env python3
"""The same as habits.cc."""

import os
import time

from assay_sdk import Description, Sample, Solver, Test

FAULT = os.environ.get("ASSAY_PLUGIN_FAULT")
seen = set()
table = b"x" * (300 << 20 if FAULT == "table" else 0)
print("a stray line", flush=True)


def parse(reader):
    n = reader.integer("n", 0, 200000)
    reader.end_line()
    return reader.integers("value", n, 1, 1000)


def descend(depth):
    return depth and descend(depth - 1) + 1


def solve(values):
    print("another", flush=True)
    if values == [7]:
        descend(200000)
    if values == [8]:
        time.sleep(1.2)
    before = len(seen)
    seen.update(values)
    return len(seen) - before


def generate(random, out):
    n, values = random.count(3, 100), set()
    while len(values) < n:
        values.add(random.integer(1, 1000))
    assert FAULT != "fragile" or min(values) > 1
    out.lines([n, sorted(values)])


def check(values, answer, output):
    return answer.integer("count", 0, 1000) == output.integer("count", 0, 1000)


tests = {"deep": "1\n7\n", "sleepy": "1\n8\n", "none": "0", "again": "1\n5\n"}
description = Description(
    samples=[Sample("\n 2\n\n5   5", "1")],
    tests=[Test(*test) for test in tests.items()],
    stateless=FAULT == "stateless",
)
check = check if FAULT == "bool" else None
Solver(description, parse=parse, solve=solve, generate=generate, check=check).serve()
