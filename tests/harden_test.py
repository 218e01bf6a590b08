"""Finding the tests that a problem lacks."""

import pytest
from packages import HIGHEST, cases, kattis, write

from assay.v1.problem_service_pb2 import Hardening, HardenProblemRequest
from harness import SANITIZED, SOLUTIONS, fails_with, long_search, program, verdict

SECONDS = 20 if SANITIZED else 4
RIGHT = """#include <stdio.h>
int main() { int n; long long x, sum = 0; scanf("%d", &n);
  while (n--) { scanf("%lld", &x); if (x > 5) sum += x; }
  printf("%lld\\n", sum); }"""
# It forgets that small numbers do not count.
FORGETFUL = RIGHT.replace("x > 5", "x > 4")
NARROW = RIGHT.replace("sum);", "(long long)(int)sum);")
QUADRATIC = RIGHT.replace("if (x", "for (volatile int i = 0; i < n; ++i); if (x")
# The sum of the numbers above 5. Its generator makes only small inputs, and its one test is weak.
WEAK = {
    "problem.yaml": "problem_format_version: 2025-09\nlimits: {time_limit: 0.3}",
    "submissions/accepted/right.c": RIGHT,
    "input_validators/validate.c": """#include <stdio.h>
int main() { long n, x;
  if (scanf("%ld", &n) != 1 || n < 1 || n > 100000) return puts("n is not 1 to 100000"), 43;
  while (n--) {
    if (scanf("%ld", &x) != 1) return puts("a number is missing"), 43;
    if (x < 1 || x > 1000000) return puts("x is not 1 to 1000000"), 43;
  }
  return scanf("%ld", &x) == 1 ? 43 : 42; }""",
    "generators/generators.yaml": "data: {secret: {data: [{random: 'gen.c 8 {seed}'}]}}",
    "generators/gen.c": """#include <stdio.h>
#include <stdlib.h>
int main(int count, char** v) { srand(atoi(v[2])); int n = 1 + rand() % atoi(v[1]);
  printf("%d\\n", n);
  while (n--) printf("%d%c", 1 + rand() % 20, n ? ' ' : '\\n'); }""",
} | cases(only=("3\n7 1 9\n", "16\n"))


@pytest.fixture
def serve_weak(serve, tmp_path):
    def start(**changes):
        write(tmp_path / "problems/weak", WEAK | changes)
        return serve("--problems", tmp_path / "problems")

    return start


def start(server, *sources, seconds=SECONDS, **fields):
    solutions = [
        {"program": program(source, file_name=f"{i}.c")} for i, source in enumerate(sources)
    ]
    request = HardenProblemRequest(problem="weak", solutions=solutions, seed=1, **fields)
    request.budget.FromSeconds(seconds)
    return server.problems.HardenProblem(request)


def harden(*arguments, **options):
    return list(start(*arguments, **options))[-1]


def outcomes(report):
    name = Hardening.Program.Outcome.Name
    return {
        tuple(row.names): (name(row.outcome).removeprefix("OUTCOME_"), verdict(row))
        for row in report.programs
    }


def variants(source, count):
    return [f"{source}\n// {number}" for number in range(count)]


def test_wrong_and_slow_submissions_are_caught_in_one_revision(serve_weak):
    server = serve_weak()
    sources = FORGETFUL, FORGETFUL, NARROW, QUADRATIC, RIGHT + "\n"
    records = [server.judge("weak", source) for source in sources]
    assert {verdict(record) for record in records} == {"ACCEPTED"}
    first, twin, narrow, slow, right = (record.name for record in records)

    report = harden(server, "int main() {}", "not C", seconds=2 * SECONDS, apply=True)
    assert outcomes(report) == {
        ("submissions/accepted/right.c",): ("PASSES", "UNSPECIFIED"),
        (right,): ("PASSES", "UNSPECIFIED"),
        (twin, first): ("CAUGHT", "WRONG_ANSWER"),
        (narrow,): ("CAUGHT", "WRONG_ANSWER"),
        (slow,): ("CAUGHT", "TIME_LIMIT_EXCEEDED"),
        ("0.c",): ("FAILS_ALREADY", "WRONG_ANSWER"),
        ("1.c",): ("NOT_TRIED", "UNSPECIFIED"),
    }
    caught_by = {row.names[0]: report.tests[row.test - 1] for row in report.programs if row.test}
    assert len({test.input for test in report.tests}) == len(report.tests)
    assert caught_by[twin].input == b"1\n5\n"
    problem = server.problem("weak")
    assert problem.revision == report.new_revision != report.problem_revision
    assert set(problem.tests) == {"secret/only"} | {test.name for test in report.tests}
    verdicts = [verdict(server.judge("weak", source)) for source in sources]
    assert verdicts == ["WRONG_ANSWER"] * 3 + ["TIME_LIMIT_EXCEEDED", "ACCEPTED"]


@long_search
def test_mutants_and_sizes_catch_programs_that_it_never_saw(assay, tmp_path):
    write(tmp_path / "weak", WEAK)
    before = assay.json("tests", "./weak")
    flags = "--seconds", str(2 * SECONDS), "--seed", "1"
    shown = assay("harden", "./weak", *flags, "--out", "found", status=1)
    assert "kills submissions/accepted/right.c:" in shown and "--apply" in shown
    assert (tmp_path / "found/01.in").exists() and assay.json("tests", "./weak") == before
    assert "assay rejudge ./weak" in assay("harden", "./weak", *flags, "--apply")
    for source in FORGETFUL, NARROW, QUADRATIC:
        assay("judge", "./weak", assay.file("a.c", source), status=1)


def test_programs_that_agree_against_the_reference_put_it_in_doubt(serve_weak):
    server = serve_weak(**{"submissions/accepted/right.c": FORGETFUL})
    report = harden(server, *variants(RIGHT, 3), apply=True)
    assert report.suspects_reference and not report.tests and not report.new_revision
    assert (report.disputes[0].input, report.disputes[0].output) == (b"1\n5\n", b"0\n")
    assert server.problem("weak").test_count == 1


@long_search
def test_one_contestants_programs_are_not_independent(serve_weak):
    server = serve_weak()
    for source in variants(FORGETFUL, 3):
        server.judge("weak", source, contestant="one")
    report = harden(server)
    assert not report.suspects_reference
    assert [outcome for outcome, _ in outcomes(report).values()].count("CAUGHT") == 3


@long_search
def test_no_test_rests_on_one_of_two_jury_solutions_that_disagree(serve_weak):
    server = serve_weak(**{"submissions/accepted/second.c": FORGETFUL})
    report = harden(server)
    assert "the jury's right solutions disagree" in report.disputes[0].reason
    assert all(b"5" not in test.input.split()[1:] for test in report.tests)


@long_search
def test_two_solutions_that_are_labelled_right_outweigh_the_reference(assay, tmp_path):
    write(tmp_path / "weak", WEAK | {"submissions/accepted/right.c": FORGETFUL})
    write(tmp_path / "more/accepted", dict(zip(("a.c", "b.c"), variants(RIGHT, 2), strict=True)))
    shown = assay("harden", "./weak", "--solutions", "more", "--seconds", str(SECONDS), status=1)
    assert "labelled accepted agree against" in shown and "programs: 0 caught" in shown


@long_search
def test_no_test_fails_a_slow_solution_that_the_jury_accepts(serve_weak):
    server = serve_weak(**{"submissions/accepted/slow.c": QUADRATIC})
    report = harden(server, apply=True)
    assert "right solutions exceeds a limit" in report.disputes[0].reason
    assert outcomes(report)["submissions/accepted/slow.c",][0] == "PASSES"


@long_search
def test_no_test_is_added_on_which_most_programs_crash(serve_weak):
    crashing = RIGHT.replace("if (x", "if (x == 5) return 1; if (x")
    report = harden(serve_weak(), *variants(crashing, 3))
    assert "most programs crash" in report.disputes[0].reason
    assert all(outcome == "PASSES" for outcome, _ in outcomes(report).values())


def test_tests_are_not_added_to_a_problem_that_has_changed(serve_weak, assay):
    server = serve_weak()
    messages = start(server, FORGETFUL, apply=True)
    next(messages)
    assay("add-test", "weak", "-", "--server", server.address, stdin=b"1\n9\n")
    seen = []
    with fails_with("ABORTED"):
        seen.extend(messages)
    assert seen[-1].tests and server.problem("weak").test_count == 2


@long_search
def test_a_problem_with_strong_tests_passes(assay):
    shown = assay("harden", "boj-2480", "--seconds", str(SECONDS))
    assert "no missing test was found" in shown


def test_dice_yut_has_tests_for_pieces_that_block_on_single_cells(assay, tmp_path):
    right = (SOLUTIONS / "boj-17825/accepted/plain.c").read_text()
    rule, centre = "Cell(pieces[j]) == Cell(to)", 125
    for cell in centre, 2, 4, 6, 12, 16, 18, 22, 24, 32, 34, 36, 38:
        source = assay.file("a.c", right.replace(rule, f"{rule} && Cell(to) != {cell}"))
        assert "wrong answer" in assay("judge", "boj-17825", source, status=1)


def test_refusals(assay, tmp_path):
    write(tmp_path / "sum", kattis())
    assay("harden", "./sum", status=2)
    assert "no generator and no validator" in assay.stderr
    write(tmp_path / "highest", HIGHEST)
    assay("harden", "./highest", "--out", "sum", status=2)
    assert "not an empty folder" in assay.stderr
    loose = {"data/secret/only.yaml": "output_validator_args: [float_tolerance, '1']"}
    write(tmp_path / "mixed", WEAK | loose)
    assay("harden", "./mixed", status=2)
    assert "with different arguments" in assay.stderr
