"""Problems that are written out as Kattis packages, and loaded again."""

import subprocess

import pytest
from packages import DIFFERENCE, HIGHEST, NEW, SUM, SUM_IN_C, kattis, polygon, write

from harness import SOLUTIONS

# By testlib's conventions. It gives half of the points for an answer that is one too high.
CHECKER = """#include <stdio.h>
int main(int count, char** v) { long output = -5, answer;
  fscanf(fopen(v[2], "r"), "%ld", &output); fscanf(fopen(v[3], "r"), "%ld", &answer);
  if (output == answer + 1) return fputs("points 10", stderr), 7;
  return output != answer; }"""


def results(assay, problem, source, status):
    record = assay.json("judge", problem, source, status=status)
    return record["verdict"], record.get("score")


@pytest.mark.parametrize("problem", ["boj-2480", "boj-2484", "boj-17825"])
def test_a_built_in_problem_keeps_its_added_tests_and_its_solutions(assay, tmp_path, problem):
    added = assay("generate", problem, "--seed", "77")
    assay("add-test", problem, "-", stdin=added.encode())
    shown = assay("package", problem, "--out", "out", "--solutions", SOLUTIONS / problem)
    assert "left out: the generators" in shown
    assert added in [file.read_text() for file in tmp_path.glob("out/data/secret/*.in")]
    assert len(assay.json("tests", "./out")["tests"]) == len(assay.json("tests", problem)["tests"])
    assert list(tmp_path.glob("out/submissions/wrong_answer/*.c"))
    assay("verify", "./out")
    assay("add-test", "./out", "-", stdin=b"7 7 7 x\n", status=2)


def test_a_polygon_package_keeps_its_groups_and_its_checkers_points(assay, tmp_path):
    tests = [
        f'method="generated" cmd="gen {a} {b}" group="{group}" points="20"'
        for a, b, group in [(1, 0, "a"), (3, 4, "a"), (5, 0, "b")]
    ]
    groups = (
        '<group name="a" points-policy="each-test"/><group name="b" points-policy="complete-group">'
        '<dependencies><dependency group="a"/></dependencies></group>'
    )
    checker = '<checker type="testlib"><source path="check.c"/></checker>'
    write(tmp_path / "sum", polygon(tests, checker, groups) | {"check.c": CHECKER})
    assay("package", "./sum", "--out", "out")
    scores = []
    for source in SUM, DIFFERENCE, SUM.replace("))\n", ") + 1)\n"):
        file, status = assay.file("a.py", source), int(source != SUM)
        scores.append(results(assay, "./sum", file, status)[1])
        assert results(assay, "./out", file, status) == results(assay, "./sum", file, status)
    assert scores == [60, 20, 30]


# By Kattis's conventions. The score is the output, and an odd one above 9 is rejected.
SCORING_VALIDATOR = """import sys
value = int(input())
rejects = value > 9 and value % 2
if {scores_rejections} or not rejects: open(sys.argv[3] + "score.txt", "w").write(str(value))
sys.exit(43 if rejects else 42)"""
LEGACY_SUM = {"data/testdata.yaml": "on_reject: continue\ngrader_flags: accept_if_any_accepted"}


@pytest.mark.parametrize(
    ("settings", "files", "scores"),
    [
        ("validation: custom", {}, [None, None]),
        ("type: scoring\nvalidation: custom", LEGACY_SUM, [1005, 5]),
        ("type: scoring\nvalidation: custom score", LEGACY_SUM, [1005, 5]),
        (NEW + "type: scoring", {"data/secret/test_group.yaml": "max_score: unbounded"}, [1005, 5]),
    ],
)
def test_a_kattis_validators_scores_survive(assay, tmp_path, settings, files, scores):
    is_legacy = NEW not in settings
    validator = "output_validators/v/v.py" if is_legacy else "output_validator/v.py"
    files = files | {validator: SCORING_VALIDATOR.format(scores_rejections=is_legacy)}
    files = kattis(settings + "\nlimits: {time_limit: 2}") | files
    write(tmp_path / "sum", {name: files[name] for name in files if "sample" not in name})
    assay("package", "./sum", "--out", "out")
    for status, source in enumerate([SUM, DIFFERENCE.replace("a - b", "a + b + (b > 0)")]):
        file = assay.file("a.py", source)
        assert results(assay, "./out", file, status) == results(assay, "./sum", file, status)
        assert results(assay, "./out", file, status)[1] == scores[status]


def test_a_checker_that_crashes_gives_no_verdict(assay, tmp_path):
    checker = '<checker type="testlib"><source path="check.py" type="python.3"/></checker>'
    files = polygon(['method="generated" cmd="gen 1 2"'], checker) | {"check.py": "import lost"}
    write(tmp_path / "sum", files)
    assay("package", "./sum", "--out", "out")
    test = next(tmp_path.glob("out/data/secret/*.in"))
    command = [tmp_path / "out/output_validator/run", test, test.with_suffix(".ans"), tmp_path]
    ended = subprocess.run(command, input=b"3\n", capture_output=True)
    assert ended.returncode == 1 and b"the jury has failed" in ended.stderr


def test_a_validator_builds_and_runs_without_assay(assay, tmp_path):
    write(tmp_path / "highest", HIGHEST)
    assay("package", "./highest", "--out", "out")
    (folder,) = tmp_path.glob("out/input_validators/*")
    plain = {"cwd": folder, "env": {"PATH": "/usr/bin:/bin"}}
    subprocess.run(["./build"], check=True, **plain)
    codes = [
        subprocess.run(["./run"], input=text, **plain).returncode for text in (b"1\n5\n", b"2\n5\n")
    ]
    assert codes == [42, 43]


def test_a_package_without_its_checker_is_not_called_whole(assay, tmp_path):
    checker = '<checker type="testlib"><source path="check.pas"/></checker>'
    files = polygon(['method="generated" cmd="gen 1 2"'], checker) | {"check.pas": "begin end."}
    write(tmp_path / "sum", files)
    assert "missing: the output validator" in assay("package", "./sum", "--out", "out", status=1)


def test_nothing_is_overwritten_and_large_files_arrive_whole(assay, serve, tmp_path):
    large = "1 2\n" + "7" * 3_000_000 + "\n"
    write(
        tmp_path / "problems/sum",
        kattis() | {"data/secret/zero.in": large, "data/secret/zero.ans": "3\n"},
    )
    server = "--server", serve("--problems", tmp_path / "problems").address
    assay("package", "sum", "--out", "problems", *server, status=2)
    assert "not an empty folder" in assay.stderr
    assay("package", "sum", "--out", "out", *server)
    sizes = [test["inputBytes"] for test in assay.json("tests", "./out")["tests"]]
    assert sizes == ["4", "8", str(len(large))]
    assay("judge", "./out", assay.file("a.c", SUM_IN_C))
