#!/usr/bin/env python3
"""A plugin in Python: count the pairs of a permutation that are out of order."""

from assay_sdk import Allowance, Description, Random, Reader, Sample, Solver, Subtask, Test, Writer

MAX_N = 100_000


def parse(reader: Reader) -> list[int]:
    n = reader.integer("n", 1, MAX_N)
    reader.end_line()
    return reader.permutation("value", n)


def solve(values: list[int]) -> int:
    inversions = 0
    fenwick = [0] * (len(values) + 1)
    for value in reversed(values):
        below = value
        while below > 0:
            inversions += fenwick[below]
            below &= below - 1
        while value < len(fenwick):
            fenwick[value] += 1
            value += value & -value
    return inversions


def shuffled(random: Random, out: Writer, n: int) -> None:
    out.lines([n, random.permutation(n)])


def falling(random: Random, out: Writer, n: int) -> None:
    out.lines([n, range(n, 0, -1)])


def generate(random: Random, out: Writer) -> None:
    shuffled(random, out, random.count(1, MAX_N))


DESCRIPTION = Description(
    title="Inversions",
    summary="Read n and a permutation, and print how many of its pairs are out of order.",
    samples=[Sample("4\n3 1 4 2\n", "3\n")],
    tests=[
        Test("one", input="1\n1\n"),
        Test.made_by("small", shuffled, 1000),
        Test.made_by("large", shuffled, MAX_N),
        Test.made_by("falling", falling, MAX_N),
    ],
    subtasks=[Subtask("small", 40, lambda values: len(values) <= 1000), Subtask("any", 60)],
    allowances={"python": Allowance(time_factor=2)},
)

if __name__ == "__main__":
    Solver(DESCRIPTION, parse=parse, solve=solve, generate=generate).serve()
