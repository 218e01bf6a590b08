"""Finding, shrinking and keeping inputs that programs fail on."""

import pytest
from packages import HIGHEST, NEW, SUM_IN_C, cases, kattis, polygon, write

from assay.v1 import judge_service_pb2 as api
from assay.v1.grader_service_pb2 import SUBMISSION_VIEW_FULL
from assay.v1.problem_service_pb2 import AddTestRequest, GenerateRequest, SolveRequest
from harness import SANITIZED, SOLUTIONS, Server, fails_with, long_search, program, verdict

DICE = (SOLUTIONS / "boj-2480/accepted/plain.c").read_text()
# It passes the tests of its problem.
NEARLY_HIGHEST = HIGHEST["correct.c"].replace("x > top", "x > top && x != 1")
SHORT_HIGHEST = HIGHEST["correct.c"].replace('printf("%d\\n", top)', 'printf("%d\\n", (short)top)')

SEEDED = {
    "files/gen.c": """#include <stdio.h>
int main(int n, char** v) { printf("%s %s\\n", v[1], v[n - 1]); }"""
}
DOUBLING = {
    "problem.yaml": NEW + "type: interactive\nlimits: {time_limit: 2}",
    "output_validator/interact.py": """import sys
number = int(open(sys.argv[1]).read())
print(number, flush=True)
sys.exit(42 if int(input()) == 2 * number else 43)""",
} | cases(three=("3\n", ""))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stress")
    write(folder / "problems/highest", HIGHEST)
    write(folder / "problems/unguarded", HIGHEST | {"validator.cpp": None})
    write(folder / "problems/sum", kattis())
    with_files = {"data/secret/large.files/x": "", "input_validators/any.py": "exit(42)"}
    write(folder / "problems/with-files", kattis() | with_files)
    write(folder / "problems/seeded", polygon(['method="generated" cmd="gen 5"']) | SEEDED)
    write(folder / "problems/doubling", DOUBLING)
    server = Server(folder / "data", folder / "log", "--problems", folder / "problems")
    yield server
    server.stop()


def start(server, problem, source, seconds=60, seed=1):
    request = api.StressRequest(problem=problem, program=program(source), seed=seed)
    request.budget.FromMilliseconds(int(seconds * 1000))
    return server.judging.Stress(request)


def stress(*arguments, **options):
    return list(start(*arguments, **options))[-1].submission


@pytest.mark.parametrize(
    "path", sorted(SOLUTIONS.glob("*/wrong_answer/*")), ids=lambda path: path.stem
)
def test_each_labelled_mistake_is_found_and_made_small(server, path):
    problem = path.parts[-3]
    for seed in range(1 if SANITIZED else 3):
        record = stress(server, problem, path.read_text(), seed=seed * 1_000_000)
        example = record.stress.counterexample
        assert verdict(record) == "WRONG_ANSWER"
        assert example.confirmed_runs == example.confirming_runs > 1
        solved = server.problems.Solve(SolveRequest(problem=problem, input=example.input))
        assert solved.answer == example.answer != example.output
        if problem == "boj-2484":
            assert int(example.input.split()[0]) == (101 if path.stem == "first_100_rows" else 1)


@long_search
def test_the_seed_gives_the_input_as_it_was_found_and_it_is_recorded(server):
    source = (SOLUTIONS / "boj-2484/wrong_answer/first_100_rows.c").read_text()
    record, again = (stress(server, "boj-2484", source) for _ in range(2))
    example = record.stress.counterexample
    assert (example.seed, example.input) == (
        again.stress.counterexample.seed,
        again.stress.counterexample.input,
    )
    request = GenerateRequest(problem="boj-2484", seed=example.seed, size=example.size)
    assert len(server.problems.Generate(request).input) == example.original_bytes
    assert server.get(record.name) == record


def test_finding_nothing_is_no_proof(server):
    record = stress(server, "boj-2480", DICE, seconds=0.5)
    assert verdict(record) == "NO_FAILURE_FOUND"
    count = record.stress.input_count
    assert record.reason == f"no failure in {count} {'input' if count == 1 else 'inputs'}"
    assert record.stress.input_count > 0


def test_shrinking_keeps_the_kind_of_failure(server):
    crash = HIGHEST["correct.c"].replace(
        "while", "if (n > 30) return 1; if (n < 9 && n != 2) n = 0; while"
    )
    record = stress(server, "highest", crash)
    assert verdict(record) == "RUNTIME_ERROR"
    assert record.stress.counterexample.input == b"31\n" + b"1\n" * 31


def test_a_program_that_fails_only_sometimes(server):
    coin = 'int coin = fgetc(fopen("/dev/urandom", "r")) & 1; if (coin) return 1;'
    record = stress(server, "boj-2480", DICE.replace("{", "{" + coin, 1))
    example = record.stress.counterexample
    assert record.reason.startswith("only sometimes: ")
    assert example.confirmed_runs < example.confirming_runs


def test_a_large_input_of_a_package_shrinks_to_its_cause(server):
    example = stress(server, "highest", SHORT_HIGHEST).stress.counterexample
    assert example.original_lines > 20_000
    assert example.input == b"1\n32768\n"


def test_without_a_validator_nothing_is_edited(server):
    example = stress(server, "unguarded", SHORT_HIGHEST, seconds=1).stress.counterexample
    assert example.input.count(b"\n") > 20_000
    assert "no validator" in example.shrinking
    with fails_with("FAILED_PRECONDITION", "no validator"):
        server.problems.AddTest(AddTestRequest(problem="unguarded", input=b"1 1"))


def test_without_a_generator_the_tests_are_the_inputs(server):
    record = stress(server, "sum", SUM_IN_C.replace("a + b", "(a + b) % 1000"))
    assert record.stress.counterexample.test == "secret/large"


def test_it_says_when_only_fixed_tests_ran(server):
    reason = stress(server, "sum", SUM_IN_C).reason
    assert reason.startswith("no failure in 3 fixed tests;") and "has no generator" in reason


def test_a_polygon_command_runs_with_new_seeds(server):
    example = stress(
        server, "seeded", SUM_IN_C.replace("a + b", "b % 7 == 3 ? 0 : a + b")
    ).stress.counterexample
    assert example.input == b"5 3\n" and not example.test


def test_a_packages_interactor_gives_a_transcript(server):
    record = stress(
        server,
        "doubling",
        SUM_IN_C.replace('"%ld %ld", &a, &b', '"%ld", &a').replace("a + b", "a * a"),
    )
    assert record.program.tests[0].transcript == b"> 3\n< 9\n"


def test_an_input_is_not_edited_apart_from_its_files(server):
    record = stress(server, "with-files", SUM_IN_C.replace("a + b", "(a + b) % 1000"))
    assert record.stress.counterexample.input == b"700 300\n"
    assert "its test has arguments or files" in record.stress.counterexample.shrinking


def test_submissions_are_judged_during_stress_runs(server):
    runs = [start(server, "boj-2480", DICE, seconds=3600) for _ in range(16)]
    try:
        for run in runs:
            next(event for event in run if event.progress.input_count)
        with fails_with("RESOURCE_EXHAUSTED", "16 stress runs"):
            stress(server, "boj-2480", DICE)
        assert verdict(server.judge("boj-2480", DICE)) == "ACCEPTED"
    finally:
        for run in runs:
            run.cancel()


def test_a_hack_becomes_a_test_and_a_rejudge_reports_what_changed(server):
    weak, sound = (
        server.judge("highest", source) for source in (NEARLY_HIGHEST, HIGHEST["correct.c"])
    )
    output = server.grade("highest", b"1\n5\n", b"5\n")
    assert verdict(weak) == verdict(sound) == "ACCEPTED"

    def hack(record, text):
        return server.judging.Hack(api.HackRequest(submission=record.name, input=text))

    assert (hack(weak, b"1\n1\n").broken, hack(sound, b"1\n1\n").broken) == (True, False)
    with fails_with("INVALID_ARGUMENT", "a number is missing"):
        hack(weak, b"2\n1\n")
    with fails_with("FAILED_PRECONDITION", "not a program"):
        hack(output, b"1\n1\n")

    request = AddTestRequest(problem="highest", input=b"1\n1\n")
    added = server.problems.AddTest(request)
    assert added == server.problems.AddTest(request)
    assert added.problem_revision != weak.problem_revision

    news = list(server.judging.Rejudge(api.RejudgeRequest(problem="highest")))
    assert {item.before.name: item.changed for item in news} == {
        weak.name: True,
        sound.name: False,
        output.name: False,
    }
    record = server.get(weak.name, view=SUBMISSION_VIEW_FULL)
    assert (verdict(record), list(record.earlier_results)) == ("WRONG_ANSWER", [weak])
    assert added.test in record.reason
    assert weak.name in [listed.name for listed in server.records(verdict=record.verdict)]
    assert list(server.judging.Rejudge(api.RejudgeRequest(problem="highest"))) == []


def test_commands(assay):
    wrong = assay.file(
        "a.c", DICE.replace("printf", "if (a == 2 && b == 6 && c == 5) return 0; printf")
    )
    assay("judge", "boj-2480", wrong)
    found = assay("stress", "boj-2480", wrong, "--seed", "100", "--save", "found", status=1)
    assert "input:\n  2 6 5\n" in found
    assert "broken: wrong answer" in assay("hack", "1", "found", status=1)
    assay("add-test", "boj-2480", "found")
    assert "1 rejudged, 1 changed" in assay("rejudge", "boj-2480")
    assert "was accepted" in assay("submissions", "1")
    assert assay("stress", "boj-2480", assay.file("b.c", DICE), "--seconds", "0.2").startswith(
        "no failure in"
    )
