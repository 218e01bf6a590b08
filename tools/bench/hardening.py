"""How many unseen wrong programs `assay harden` catches, on testcase.ac problems with only samples.

It sees a problem's samples, generators, validator, checker and one right program. It never sees the
other tests, the other right programs or any wrong one.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

NEEDED = ("correct*", "generator*", "validator.*", "rejected*", "sample*")
GIVEN = ("generator*", "validator.*", "checker.*", "sample*", "metadata.yaml")
NOT_ACCEPTED = 1


class Assay:
    def __init__(self, program: str, folder: Path, testlib: Path) -> None:
        self.program = program
        self.problems = folder / "problems"
        self.flags = ["--data", folder / "data", "--problems", self.problems, "--testlib", testlib]

    def __call__(self, *arguments: str | Path) -> Any:
        command = [self.program, *map(str, [*arguments, *self.flags]), "--json"]
        run = subprocess.run(command, capture_output=True, text=True)
        if run.returncode > NOT_ACCEPTED:
            sys.exit(f"{' '.join(command)}: {run.stderr}")
        return json.loads(run.stdout)

    def passing(self, problem: str, sources: list[Path]) -> list[Path]:
        return [s for s in sources if self("judge", problem, s)["verdict"] == "VERDICT_ACCEPTED"]


def draw(collection: Path, seed: int, count: int) -> list[str]:
    complete = [
        str(file.parent.relative_to(collection))
        for file in collection.glob("*/*/metadata.yaml")
        if all(any(file.parent.glob(pattern)) for pattern in NEEDED)
    ]
    return sorted(random.Random(seed).sample(sorted(complete), count))


def weaken(assay: Assay, folder: Path, reference: Path) -> str:
    problem = f"weak-{folder.name}"
    (assay.problems / problem).mkdir(parents=True)
    for file in [reference, *(file for pattern in GIVEN for file in folder.glob(pattern))]:
        shutil.copy(file, assay.problems / problem)
    for test in assay("tests", problem)["tests"]:
        if not test.get("sample"):
            assay("remove-test", problem, test["name"])
    return problem


def measure(assay: Assay, name: str, arguments: argparse.Namespace) -> Counter[str]:
    folder = arguments.collection / name
    right = sorted(folder.glob("correct*"), key=lambda file: (file.suffix != ".cpp", file))
    problem = weaken(assay, folder, right[0])
    programs = {"right": right, "rejected": sorted(folder.glob("rejected*"))}
    if arguments.wrong:
        programs["other wrong"] = sorted((arguments.wrong / name).glob("model_*"))
    before = {kind: assay.passing(problem, sources) for kind, sources in programs.items()}
    report = assay("harden", problem, "--apply", "--seconds", arguments.seconds, "--seed", "1")
    counts = Counter({"tests": len(report.get("tests", []))})
    faults = []
    for kind, sources in before.items():
        after = assay.passing(problem, sources)
        counts.update({kind: len(programs[kind]), f"{kind} before": len(sources)})
        counts[f"{kind} after"] = len(after)
        if kind == "right":
            faults += [f"caught {source.name}" for source in sources if source not in after]
        else:
            faults += [f"missed {source.name}" for source in after]
    print(f"{name:10} {counts['tests']:3} tests  {', '.join(faults)}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay")
    parser.add_argument("collection", type=Path, help="the folder that has boj/1000 and so on")
    parser.add_argument("testlib", type=Path)
    parser.add_argument("problems", nargs="*", help="such as boj/1000; by default they are drawn")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--seconds", default="20")
    parser.add_argument("--wrong", type=Path, help="more wrong programs, as boj/1000/model_1.cpp")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the problems in")
    arguments = parser.parse_args()
    names = arguments.problems or draw(arguments.collection, arguments.seed, arguments.count)
    with tempfile.TemporaryDirectory() as folder:
        assay = Assay(arguments.assay, arguments.keep or Path(folder), arguments.testlib)
        total = sum((measure(assay, name, arguments) for name in names), Counter[str]())
    print(f"{total['tests']} tests were added to {len(names)} problems")
    for kind in ("rejected", "other wrong", "right"):
        print(
            f"{kind}: {total[kind]} programs; {total[kind + ' before']} passed before, "
            f"and {total[kind + ' after']} after"
        )


if __name__ == "__main__":
    main()
