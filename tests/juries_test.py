"""Checkers, interactors, passes and points."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from packages import NEW, SUM_IN_C, cases, kattis, one_test, polygon, write

from assay.v1.submission_pb2 import Submission
from harness import SANITIZED, Server, fails_with, verdict

# The contestant has to double a number, and is told "bye".
INTERACTOR = """#include <stdio.h>
int main(int count, char** v) { int n, reply; fscanf(fopen(v[1], "r"), "%d", &n);
  printf("%d\\n", n); fflush(stdout);
  if (scanf("%d", &reply) != 1 || reply != 2 * n) return fputs("not the double", stderr), NO;
  puts("bye"); return YES; }"""
DOUBLER = """#include <stdio.h>
int main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); fflush(stdout); AFTER }"""
TWO_PASSES = """import os, sys
given, output, notes = open(sys.argv[1]).read().split(), input(), sys.argv[3]
if given[0] == "encode":
    open(notes + "secret", "w").write(given[1])
    open(notes + "nextpass.in", "w").write("decode " + output)
    sys.exit(42)
sys.exit(42 if output == open(notes + "secret").read() else 43)"""
NEAR = """import sys
gap = abs(int(input()) - int(open(sys.argv[2]).read()))
open(sys.argv[3] + "judgemessage.txt", "w").write(f"off by {gap}")
if gap > 1: sys.exit(43 if gap < 99 else 1)
open(sys.argv[3] + "score_multiplier.txt", "w").write(str(1 - gap / 2))
sys.exit(42)"""
POINTS = """import sys
gap = abs(int(open(sys.argv[2]).read()) - int(open(sys.argv[3]).read()))
if gap > 3: print("looking", file=sys.stderr)
sys.stderr.write(["ok", "points 2.5 nearly", "wrong answer far off", "FAIL"][gap])
sys.exit([0, 7, 1, 3][gap])"""
CHECKER = '<checker><source path="files/check.py"/></checker>'
SUBTASKS = cases(
    a__1=("1 1\n", "2\n"), a__2=("2 2\n", "4\n"), b__1=("50 1\n", "51\n"), c__1=("3 3\n", "6\n")
)

PACKAGES = {
    "talk": one_test("21\n", "")
    | {
        "problem.yaml": NEW + "type: interactive\nlimits: {time_limit: 0.5}",
        "output_validator/talk.c": INTERACTOR.replace("NO", "43").replace("YES", "42"),
    },
    "polygon-talk": polygon(
        ['method="manual"'], '<interactor><source path="files/talk.c"/></interactor>'
    )
    | {
        "tests/01": "21\n",
        "tests/01.a": "",
        "files/talk.c": INTERACTOR.replace("NO", "1").replace("YES", "0"),
    },
    "talk-for-points": polygon(
        ['method="manual" points="4"'], '<interactor><source path="files/talk.c"/></interactor>'
    )
    | {
        "tests/01": "21\n",
        "tests/01.a": "",
        "files/talk.c": INTERACTOR.replace("NO", "1").replace(
            "YES", 'fputs("points 4", stderr), 7'
        ),
    },
    "passes": one_test("encode abc\n", "")
    | {
        "problem.yaml": NEW + "type: multi-pass\nlimits: {time_limit: 2}",
        "output_validator/v.py": TWO_PASSES,
    },
    "near": kattis(NEW + "type: scoring\nlimits: {time_limit: 2}")
    | {"output_validator/v.py": NEAR},
    "points": polygon(['cmd="gen 1 2" points="10"'] * 2, CHECKER) | {"files/check.py": POINTS},
    "whole-group": polygon(
        ['cmd="gen 1 2" points="5" group="a"'] * 2,
        CHECKER,
        '<group name="a" points-policy="complete-group"/>',
    )
    | {"files/check.py": POINTS},
    "free-sample": polygon(['cmd="gen 1 2" points="0"', 'cmd="gen 1 2" points="5"'], CHECKER)
    | {"files/check.py": POINTS},
    "unscored-points": polygon(['cmd="gen 1 2"'], CHECKER) | {"files/check.py": POINTS},
    "subtasks": SUBTASKS
    | {
        "problem.yaml": NEW + "type: scoring\nlimits: {time_limit: 2}",
        "data/secret/a/test_group.yaml": "max_score: 20",
        "data/secret/b/test_group.yaml": "max_score: 30",
        "data/secret/c/test_group.yaml": "max_score: 50\nrequire_pass: secret/a",
    },
    "legacy-subtasks": SUBTASKS
    | {
        "problem.yaml": "type: scoring",
        ".timelimit": "2",
        "data/testdata.yaml": "range: 0 100",
        "data/secret/testdata.yaml": (
            "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted"
        ),
    }
    | {
        f"data/secret/{group}/testdata.yaml": (
            f"on_reject: break\ngrader_flags: min\naccept_score: {worth}"
        )
        for group, worth in {"a": 20, "b": 30, "c": 50}.items()
    },
    "polygon-subtasks": polygon(
        [
            'cmd="gen 1 1" group="a" points="10"',
            'cmd="gen 2 2" group="a" points="10"',
            'cmd="gen 50 1" group="b" points="30"',
            'cmd="gen 3 3" group="c" points="50"',
        ],
        groups="""<group name="a" points-policy="complete-group"/>
          <group name="c"><dependencies><dependency group="a"/></dependencies></group>""",
    ),
    "graded": SUBTASKS
    | {
        "problem.yaml": "type: scoring",
        ".timelimit": "2",
        "data/testdata.yaml": "grading: custom\non_reject: continue",
        "graders/count.py": "print('AC', 7 * open(0).read().count('AC'))",
    },
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("juries")
    for name, files in PACKAGES.items():
        write(folder / "problems" / name, files)
    server = Server(folder / "data", folder / "log", "--problems", folder / "problems")
    yield server
    server.stop()


def printing(expression):
    return SUM_IN_C.replace("a + b", expression)


TALKERS = {
    "right": (DOUBLER.replace("AFTER", "getchar();"), "ACCEPTED"),
    "leaves before the goodbye": (DOUBLER.replace("AFTER", ""), "ACCEPTED"),
    "exits at once": ("int main() {}", "WRONG_ANSWER"),
    "writes on after the rejection": (
        '#include <stdio.h>\nint main() { for (;;) puts("1"); }',
        "WRONG_ANSWER",
    ),
    "is wrong and then crashes": (
        DOUBLER.replace("2 *", "").replace("AFTER", "return 1;"),
        "WRONG_ANSWER",
    ),
    "is right and then crashes": (DOUBLER.replace("AFTER", "return 1;"), "RUNTIME_ERROR"),
    "crashes at once": ("int main() { return 1; }", "RUNTIME_ERROR"),
}


@pytest.mark.parametrize("problem", ["talk", "polygon-talk", "talk-for-points"])
@pytest.mark.parametrize("name", TALKERS)
def test_an_interactive_verdict_is_the_same_every_time_under_load(server, problem, name):
    source, expected = TALKERS[name]
    runs = 200 if problem == "talk" and not SANITIZED else 10
    with ThreadPoolExecutor(8) as callers:
        verdicts = set(callers.map(lambda _: verdict(server.judge(problem, source)), range(runs)))
    assert verdicts == {expected}


def test_a_program_that_never_flushes_runs_out_of_time(server):
    judged = server.judge("talk", DOUBLER.replace("fflush(stdout); AFTER", 'scanf("%d", &n);'))
    assert verdict(judged) == "TIME_LIMIT_EXCEEDED"


def test_an_interactive_problem_has_no_outputs_to_grade(server):
    with fails_with("FAILED_PRECONDITION", "interactive"):
        server.grade("talk", b"21\n", b"42\n")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print(input().split()[1][::-1])", "ACCEPTED"),
        ("print(input().split()[1] + 'x')", "WRONG_ANSWER"),
        (
            "print(open('kept').read() if 'decode' in input() else open('kept', 'w').write('abc'))",
            "RUNTIME_ERROR",
        ),
    ],
)
def test_two_passes_share_nothing_but_the_output(server, source, expected):
    assert verdict(server.judge("passes", source, "python")) == expected


@pytest.mark.parametrize(
    ("problem", "gap", "expected", "score"),
    [
        ("near", 0, "ACCEPTED", 100),
        ("near", 1, "PARTIALLY_ACCEPTED", 50),
        ("near", 2, "WRONG_ANSWER", 0),
        ("points", 0, "ACCEPTED", 20),
        ("points", 1, "PARTIALLY_ACCEPTED", 5),
        ("points", 2, "WRONG_ANSWER", 0),
        ("whole-group", 1, "PARTIALLY_ACCEPTED", 5),
        ("free-sample", 1, "PARTIALLY_ACCEPTED", 2.5),
        ("unscored-points", 1, "PARTIALLY_ACCEPTED", 2.5),
    ],
)
def test_a_checker_gives_points(server, problem, gap, expected, score):
    judged = server.judge(problem, printing(f"a + b + {gap}"))
    assert (verdict(judged), judged.score) == (expected, score), judged


def test_a_checker_grades_an_output_with_its_message(server):
    graded = server.grade("points", b"1 2\n", b"5\n")
    assert (verdict(graded), graded.reason) == ("WRONG_ANSWER", "far off")


@pytest.mark.parametrize(("problem", "gap"), [("near", 100), ("points", 3), ("points", 4)])
def test_a_failing_checker_gives_no_verdict(server, problem, gap):
    judged = server.judge(problem, printing(f"a + b + {gap}"))
    assert (judged.state, judged.verdict) == (Submission.STATE_FAILED, 0)
    assert ".py exited with code" in judged.reason


@pytest.mark.parametrize("run_all", [False, True])
@pytest.mark.parametrize("problem", ["subtasks", "legacy-subtasks", "polygon-subtasks"])
def test_groups_and_their_dependencies(server, problem, run_all):
    def result(expression):
        judged = server.judge(problem, printing(expression), run_all_tests=run_all)
        assert len(judged.program.tests) == 4 or not run_all
        return verdict(judged), judged.score

    assert result("a + b") == ("ACCEPTED", 100)
    assert result("2 * a") == ("PARTIALLY_ACCEPTED", 70)
    has_dependencies = problem != "legacy-subtasks"
    assert result("a + b + (a == 2)") == ("PARTIALLY_ACCEPTED", 30 if has_dependencies else 80)
    assert result("0L") == ("WRONG_ANSWER", 0)


def test_a_packages_own_grader(server):
    judged = server.judge("graded", SUM_IN_C)
    scores = {group.name: group.score for group in judged.program.groups}
    assert scores == {"secret/a": 14, "secret/b": 7, "secret/c": 7, "secret": 21}
