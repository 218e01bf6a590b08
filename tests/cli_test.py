"""The command line, in process and against a server."""

import base64
import functools

import pytest


@pytest.fixture(params=["in process", "remote"])
def run(request, assay, serve):
    assay.file("in", "3 3 6\n")
    assay.file("right", "1300\n")
    assay.file("wrong", "1200\n")
    remote = ["--server", serve().address] if request.param == "remote" else []
    return functools.partial(assay, *remote)


def test_grade_then_look_at_the_records(run):
    assert run("grade", "boj-2480", "in", "right").startswith("accepted\nsubmissions/1, ")
    shown = run("grade", "boj-2480", "in", "wrong", "--contestant", "김\x1b[2J", status=1)
    assert shown.startswith('wrong answer: line 1, token 1: expected "1300", got "1200"\n')
    run("grade", "boj-2480", "--test", "sample-1", "-", stdin=b"1300")
    run("grade", "boj-2480", "in", "wrong", "--tolerance", "0.1")

    assert len(run("submissions", "--since", "1h").splitlines()) == 5
    assert len(run("submissions", "--until", "2001-01-01").splitlines()) == 1
    _, row = run("submissions", "--verdict", "wrong-answer").splitlines()
    assert row.startswith("submissions/2") and r"김\x1b[2J" in row
    assert run("submissions", "2") == shown
    assert base64.b64encode(b"1200\n").decode() in run("submissions", "submissions/2", "--json")
    assert run("timings").splitlines()[1].split()[:3] == ["boj-2480", "reference", "4"]


def test_problems_solve_and_generate(run):
    assert "boj-2484   Four dice" in run("problems")
    assert "three-highest" in run("problems", "boj-2480")
    assert run("solve", "boj-2480", "in") == run("solve", "boj-2480", stdin=b"6 3 3") == "1300\n"
    generated = run("generate", "boj-2484", "--seed", "10")
    assert generated == run("generate", "boj-2484", "--seed", "010")
    assert int(run("solve", "boj-2484", stdin=generated.encode())) >= 400
    assert run("generate", "boj-2484", "--size", "1").startswith("1\n")


def test_compare(run, assay):
    assay.file("a", "Yes 1.0\n")
    assay.file("b", "YES\n1.04\r\n")
    assert "upper and lower case" in run("compare", "a", "b", status=1)
    assert run("compare", "a", "b", "--ignore-case", "--tolerance", "0.05") == "accepted\n"
    run("compare", "a", "b", "--ignore-case", "--tolerance", "0.05", "--mode", "lines", status=1)
    run("compare", "a", "b", "--kattis", "float_tolerance 0.05")
    run("compare", "--kattis", "", "a", "-", stdin=b"yes 1.0")
    run("compare", "a", "-", "--mode", "exact", stdin=b"Yes 1.0", status=1)


def test_files_above_the_message_limit(run, assay):
    assay.file("large", b"\n" * (70 << 20) + b"1301")
    assert f"line {(70 << 20) + 1}," in run("grade", "boj-2480", "in", "large", status=1)
    run("compare", "large", "-", stdin=b"1301")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "boj2480", "in", "right"], "did you mean boj-2480?"),
        (["timings", "--problem", "2484"], "did you mean boj-2484?"),
        (["grde"], "did you mean grade?"),
        (["grade", "boj-2480", "in"], "PROBLEM INPUT OUTPUT"),
        (["grade", "boj-2480", "in", "absent"], "absent: No such file"),
        (["grade", "boj-2480", ".", "right"], "Is a directory"),
        (["grade", "boj-2480", "-", "-"], "only one"),
        (["grade", "boj-2480", "right", "in"], "input line 1, column 1: face is 1300"),
        (["grade", "boj-2480", "in", "right", "--contestant", b"\xff"], "not valid UTF-8"),
        (["generate", "boj-2480", "--seed", "-1"], "--seed"),
        (["submissions", "--verdict", "ok"], "accepted wrong-answer"),
        (["submissions", "--since", "noon"], "not a time"),
        (["submissions", "9"], "there is no submissions/9"),
        (["compare", "in", "in", "--kattis", "nocase"], "unknown Kattis flag"),
        (["compare", "in", "in", "--mode", "exact", "--tolerance", "1"], "no tolerance"),
        (["new", "../x"], "not a valid problem id"),
    ],
)
def test_bad_usage_names_the_cause(run, assay, arguments, message):
    assert run(*arguments, status=2) == ""
    assert message in assay.stderr


def test_json_is_the_result_message(assay):
    graded = assay.json("grade", "boj-2480", "--test", "sample-1", "-", stdin=b"7", status=1)
    assert (graded["name"], graded["verdict"]) == ("submissions/1", "VERDICT_WRONG_ANSWER")
    assert assay.json("submissions")["submissions"] == [graded]
    assert assay.stderr == ""


def test_a_server_that_is_gone_is_the_judges_failure(assay, server):
    server.stop()
    assay("problems", "--server", server.address, status=3)
    assert f"no answer from {server.address}" in assay.stderr


def test_new_in_a_checkout_makes_a_built_in_problem(assay):
    (assay.folder / "solvers/sdk").mkdir(parents=True)
    assay.file("solvers/sdk/plugin.bzl", "")
    assert "//solvers/my_sum/..." in assay("new", "my-sum")
    assert 'name = "my-sum"' in (assay.folder / "solvers/my_sum/BUILD").read_text()
    assay("new", "my-sum", status=2)
