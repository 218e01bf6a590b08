#!/usr/bin/env python3
"""Times `assay compare`, and any peers, on 200 MB files against cmp(1) on identical files."""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

FILE_BYTES = 200_000_000
BLOCK_TOKENS = 500_000
TOLERANCE = "1e-6"


@dataclass(frozen=True)
class Case:
    name: str
    answer: bytes  # Both are repeated until the answer has FILE_BYTES.
    output: bytes
    floats: bool = False


@dataclass(frozen=True)
class Run:
    command: list[str | Path]
    accepted: int = 0
    stdin: Path = Path(os.devnull)

    def seconds(self, wrapper: tuple[str | Path, ...] = ()) -> float:
        with self.stdin.open("rb") as stdin:
            start = time.perf_counter()
            result = subprocess.run([*wrapper, *self.command], stdin=stdin, capture_output=True)
            elapsed = time.perf_counter() - start
        if result.returncode != self.accepted:
            raise SystemExit(f"{self.command[0]} did not accept: {result.stdout + result.stderr!r}")
        return elapsed

    def peak_megabytes(self, scratch: Path) -> float:
        # Measured from here, the peak would start at this process's own size.
        self.seconds(("/usr/bin/time", "-f", "%M", "-o", scratch))
        return int(scratch.read_text()) * 1024 / 1e6


def lay_out(tokens: list[str], per_line: int, line_end: str) -> bytes:
    lines = (" ".join(tokens[i : i + per_line]) for i in range(0, len(tokens), per_line))
    return "".join(line + line_end for line in lines).encode()


def cases() -> Iterator[Case]:
    chance = random.Random(1)
    integers = [str(chance.randrange(10 ** chance.randint(1, 9))) for _ in range(BLOCK_TOKENS)]
    reals = [chance.uniform(-1000, 1000) for _ in range(BLOCK_TOKENS)]
    for per_line in (10, 1):
        clean = lay_out(integers, per_line, "\n")
        yield Case(f"identical, {per_line} a line", clean, clean)
        untidy = lay_out(integers, per_line, " \r\n")
        yield Case(f"CRLF and trailing spaces, {per_line} a line", clean, untidy)
        nine, seven = (lay_out([f"{x:.{n}f}" for x in reals], per_line, "\n") for n in (9, 7))
        yield Case(f"floats to 9 and 7 decimals, {per_line} a line", nine, seven, floats=True)


def write(path: Path, block: bytes, times: int) -> None:
    with path.open("wb") as file:
        file.writelines(block for _ in range(times))
        os.fsync(file.fileno())


def peer_runs(options: argparse.Namespace, case: Case, folder: Path) -> Iterator[Run | None]:
    answer, output = folder / "answer", folder / "output"
    testlib = options.rcmp6 if case.floats else options.wcmp
    yield testlib and Run([testlib, os.devnull, output, answer])
    flags = ["float_tolerance", TOLERANCE] if case.floats else []
    yield options.kattis and Run([options.kattis, os.devnull, answer, folder, *flags], 42, output)


def measure(options: argparse.Namespace, case: Case, folder: Path) -> list[str]:
    times = FILE_BYTES // len(case.answer) + 1
    for name, block in ("answer", case.answer), ("copy", case.answer), ("output", case.output):
        write(folder / name, block, times)
    flags = ["--tolerance", TOLERANCE] if case.floats else []
    cmp = Run(["cmp", folder / "answer", folder / "copy"])
    assay = Run([options.assay, "compare", folder / "answer", folder / "output", *flags])
    rounds = [(cmp.seconds(), assay.seconds()) for _ in range(11)]
    base, ours = (statistics.median(column) for column in zip(*rounds, strict=True))
    cells = [case.name, f"{base * 1000:.0f} ms", f"{ours / base:.2f}×"]
    cells.append(f"{assay.peak_megabytes(folder / 'peak'):.0f} MB")
    peers = peer_runs(options, case, folder)
    return cells + [f"{run.seconds() / base:.0f}×" if run else "" for run in peers]


def main() -> None:
    typed_in = Path(os.environ.get("BUILD_WORKING_DIRECTORY", "."))
    peer: Callable[[str], Path] = typed_in.joinpath
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay", type=Path)
    parser.add_argument("--wcmp", type=peer, help="testlib's wcmp, built")
    parser.add_argument("--rcmp6", type=peer, help="testlib's rcmp6, built")
    parser.add_argument("--kattis", type=peer, help="Kattis's default_validator, built")
    options = parser.parse_args()

    print("| Files | cmp | Assay | Assay's peak | testlib | Kattis |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            print("|", " | ".join(measure(options, case, Path(folder))), "|", flush=True)


if __name__ == "__main__":
    main()
