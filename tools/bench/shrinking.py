"""How close `assay stress` shrinks trees and graphs to the smallest counterexample."""

import argparse
import base64
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

GRAPHS = Path(__file__).resolve().parents[2] / "testdata/graphs"
# A search goes on with the next seeds, so close ones would often find the same input.
SEEDS = (1, 1001, 2001)
NOT_ACCEPTED = 1


def mistake(wrong: Path) -> str:
    return wrong.stem.removeprefix("rejected_")


def vertices(text: bytes) -> int:
    return int(text.split()[0])


def counterexample(assay: str, data: str, wrong: Path, seed: int) -> bytes:
    command = [assay, "stress", str(wrong.parent), str(wrong), "--seed", str(seed)]
    run = subprocess.run([*command, "--data", data, "--json"], capture_output=True, text=True)
    if run.returncode == NOT_ACCEPTED:
        found = json.loads(run.stdout).get("stress", {}).get("counterexample")
        if found:
            return base64.b64decode(found["input"])
    sys.exit(f"{mistake(wrong)}, seed {seed}: no counterexample\n{run.stdout}{run.stderr}")


def measure(assay: str, data: str, wrong: Path) -> tuple[float, float]:
    """Prints a row, and returns the ratios to the smallest input's vertices and bytes."""
    smallest = (wrong.parent / "smallest" / f"{mistake(wrong)}.txt").read_bytes()
    inputs = [counterexample(assay, data, wrong, seed) for seed in SEEDS]
    count = statistics.median(map(vertices, inputs))
    size = statistics.median(map(len, inputs))
    print(
        f"{wrong.parent.name:16} {mistake(wrong):21} {count:3} vertices against "
        f"{vertices(smallest)}, {size:4} bytes against {len(smallest)}",
        flush=True,
    )
    return count / vertices(smallest), size / len(smallest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay")
    parser.add_argument("mistakes", nargs="*", help="such as two_sweeps; by default all")
    parser.add_argument("--data", help="Assay's data folder; by default a temporary one")
    arguments = parser.parse_args()
    programs = {mistake(wrong): wrong for wrong in sorted(GRAPHS.glob("*/rejected_*.c"))}
    if not programs:
        parser.error(f"there are no wrong programs in {GRAPHS}")
    if unknown := set(arguments.mistakes) - set(programs):
        parser.error(f"there is no {min(unknown)}; the mistakes are {', '.join(programs)}")
    with tempfile.TemporaryDirectory() as folder:
        ratios = [
            measure(arguments.assay, arguments.data or folder, programs[name])
            for name in arguments.mistakes or programs
        ]
    count, size = (statistics.median(column) for column in zip(*ratios, strict=True))
    print(f"median ratio to the smallest: vertices {count:.2f}x, bytes {size:.2f}x")


if __name__ == "__main__":
    main()
