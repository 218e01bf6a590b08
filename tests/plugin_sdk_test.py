"""Plugins on both SDKs, built against an installation as a setter would."""

import base64
import shutil
import subprocess

import pytest

from harness import PREFIX, TESTDATA, Cli, verdict

CXX = shutil.which("g++", path="/usr/bin")
# For each example: a right solution, one that fails, and an input that shows it.
EXAMPLES = {
    "tree-diameter": ("two_searches.cpp", "only_paths.py", "4\n1 2\n1 3\n1 4\n"),
    "guess-number": ("halving.py", "counting.py", "31 31\n"),
    "increasing": ("patience.py", "greedy.py", "3\n3 1 2\n"),
    "inversions": ("merging.cpp", "neighbours.py", "3\n3 2 1\n"),
}
# It counts distinct values, and breaks on any sloppiness.
STRICT = """
import sys
n, values, end = sys.stdin.read().split("\\n")
values = [int(value) for value in values.split(" ")] if values else []
assert n == str(len(values)) and end == ""
print(len(set(values)))
"""


def make(folder, *arguments):
    command = ["make", "--silent", "-C", folder, f"CXX={CXX}", *arguments]
    return subprocess.check_output(command, text=True)


def checks_of(report):
    return {
        c["name"]: (c["outcome"].removeprefix("OUTCOME_"), c["detail"]) for c in report["checks"]
    }


@pytest.fixture(scope="module", autouse=True)
def only_the_systems_python():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH")
        yield patch


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["tools/install.sh", PREFIX, folder], check=True)
    return folder


@pytest.fixture
def assay(prefix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix}/bin:/usr/bin:/bin")
    return Cli(tmp_path, prefix / "bin/assay")


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name in EXAMPLES:
        shutil.copytree(prefix / "share/doc/assay/docs/examples" / name, folder / name)
        make(folder / name, f"ASSAY_PREFIX={prefix}")
    return folder


@pytest.fixture(scope="module", params=["cc", "py"])
def habits(request, prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("habits")
    shutil.copy(TESTDATA / f"sdk/habits.{request.param}", folder / f"solver.{request.param}")
    make(folder, "-f", prefix / "share/assay/plugin.mk", f"ASSAY_PREFIX={prefix}", "ID=habits")
    return folder / "plugins/habits"


def solution(examples, name, file):
    (found,) = (examples / name / "solutions").glob(f"*/{file}")
    return found


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_verifies_with_right_wrong_and_slow_solutions(assay, examples, name):
    report = make(examples / name, "test")
    for label in "accepted", "wrong_answer", "time_limit_exceeded":
        assert f" {label} " in report
    assert report.endswith(": passed\n") and "warning" not in report


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_exported_example_gives_the_same_verdicts_and_scores(assay, examples, name):
    plugin, solutions = examples / name / "plugins" / name, examples / name / "solutions"
    assay("package", plugin, "--out", "out", "--solutions", solutions)

    def results(*arguments):
        rows = assay.json("verify", *arguments)["solutions"]
        # A mean and a sum of shares differ in the last bit.
        return {
            row["name"].split("/")[-1]: (row["verdict"], round(row.get("score", -1), 9))
            for row in rows
        }

    exported = results("./out")
    assert exported.pop("reference", ("VERDICT_ACCEPTED",))[0] == "VERDICT_ACCEPTED"
    assert exported == results(plugin, "--solutions", solutions)


def test_the_tree_example_is_short_and_the_manual_is_installed(prefix):
    manual = prefix / "share/doc/assay/docs"
    assert len((manual / "examples/tree-diameter/solver.cc").read_text().splitlines()) < 80
    assert all(f"examples/{name}/" in (manual / "plugins.md").read_text() for name in EXAMPLES)


def test_the_examples_work_on_a_worker_that_has_no_copy_of_them(cluster, assay, examples):
    flags = [flag for name in EXAMPLES for flag in ("--problems", examples / name / "plugins")]
    server = "--server", cluster.server(*flags).address
    worker = cluster.worker(languages="cpp,python")
    for name, (right, wrong, text) in EXAMPLES.items():
        right, wrong = (solution(examples, name, file) for file in (right, wrong))
        passed = assay.json("judge", name, right, *server)
        failed = assay.json("judge", name, wrong, *server, status=1)
        assay("hack", passed["name"], *server, stdin=text.encode())
        assay("hack", failed["name"], *server, stdin=text.encode(), status=1)
        found = assay.json("stress", name, wrong, "--seed", "50", *server, status=1)["stress"]
        assert len(base64.b64decode(found["counterexample"]["input"])) == len(text)
        assert found["counterexample"]["confirmedRuns"] == found["counterexample"]["confirmingRuns"]
    copies = {path.name: path for path in worker.data.glob("cache/**/plugins/*")}
    assert set(copies) == set(EXAMPLES)
    libraries = subprocess.check_output(["ldd", copies["increasing"]], text=True)
    assert f"libassay_sdk.so => {worker.data}" in libraries, "it needs the setter's installation"


def test_added_tests_find_their_subtasks(assay, examples):
    plugin = examples / "tree-diameter/plugins/tree-diameter"
    star = "1001\n" + "".join(f"1 {leaf}\n" for leaf in range(2, 1002))
    large = assay.json("add-test", plugin, "-", stdin=star.encode())["test"]
    assay("put-test", plugin, "put", assay.file("in", "2\n2 1\n"), assay.file("answer", "7\n"))
    assay("put-test", plugin, "odd", assay.file("in", "2\n1 1\n"), "answer", status=2)
    assert "is a loop" in assay.stderr
    for name in "path", "star", "shallow":
        assay("remove-test", plugin, name)
    rows = {row[0]: row[1:-4] for row in map(str.split, assay("tests", plugin).splitlines())}
    assert rows[large] == ["any"] and rows["put"] == ["small", "any"]
    right = solution(examples, "tree-diameter", "two_searches.cpp")
    assert assay.json("judge", plugin, right, status=1)["score"] == 0
    for name in "put", "sample-1", "one-vertex":
        assay("remove-test", plugin, name)
    for edit in ["remove-test"], ["put-test", assay.file("in", star), "answer"]:
        assay(edit[0], plugin, "small-deep", *edit[1:], status=2)
        assert "the subtask small has no test" in assay.stderr
    assert assay.json("judge", plugin, right)["score"] == 100


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("print(7, end='')", "ACCEPTED"),
        ("input(); print(7); input(); assert sys.stdin.read() == ''", "ACCEPTED"),
        ("print(7); sys.stdout.flush(); sys.exit(1)", "RUNTIME_ERROR"),
        ("sys.exit(1)", "RUNTIME_ERROR"),
        ("print(11); sys.stdout.flush(); sys.exit(1)", "WRONG_ANSWER"),
        ("print(11, flush=True)\nwhile True: pass", "WRONG_ANSWER"),
        ("print(7, flush=True)\nwhile True: pass", "TIME_LIMIT_EXCEEDED"),
        ("print(7, 7)", "WRONG_ANSWER"),
        ("pass", "WRONG_ANSWER"),
        ("while True: print(' ' * 999999)", "WRONG_ANSWER"),
    ],
)
def test_blame_in_an_interaction_is_as_in_packages(assay, examples, source, expected):
    plugin = examples / "guess-number/plugins/guess-number"
    program = assay.file("a.py", f"import sys\n{source}\n")
    record = assay.json("judge", plugin, program, "--samples", status=int(expected != "ACCEPTED"))
    assert record["verdict"] == f"VERDICT_{expected}"
    assert base64.b64decode(record["program"]["tests"][0]["transcript"]).startswith(b"> 10\n")


def test_a_python_scaffold_passes_and_judges_its_solutions(assay):
    assay("new", "fractions", "--language", "python")
    folder = assay.folder / "fractions"
    saved = (folder / "solver.py").read_text()
    (folder / "solver.py").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    (folder / "solutions/rejected").mkdir()
    (folder / "solutions/rejected/crash.py").write_text("1 / 0")
    assert "overflow.cpp" in make(folder, "test")
    (folder / "solutions/rejected").rename(folder / "solutions/brute_force")
    make(folder, "test")
    shutil.copy(folder / "solutions/wrong_answer/overflow.cpp", folder / "solutions/brute_force")
    with pytest.raises(subprocess.CalledProcessError):
        make(folder, "test")


def test_contest_habits_give_true_answers(assay, habits):
    checks = checks_of(assay.json("verify", habits))
    assert checks["bounds"] == (
        "WARNING",
        "n never reaches 200000; value never reaches 1; value never reaches 1000",
    )
    assay("judge", habits, assay.file("strict.py", STRICT))


def test_a_sloppy_input_breaks_no_right_program(assay, habits):
    record = assay.json("judge", habits, assay.file("strict.py", STRICT), "--samples")
    for text in b"\r\n3\r\n\r\n 1  2\t3 \r\n\r\n", b"0\n":
        assay("hack", record["name"], stdin=text)
    added = assay.json("add-test", habits, "-", stdin=b"2\n\n1  2")["test"]
    assert assay.json("add-test", habits, "-", stdin=b"2\n1 2\n")["test"] == added
    assay("put-test", habits, "put", assay.file("in", "2\n\n1  2"), assay.file("answer", "2"))
    assay("judge", habits, "strict.py")


def test_a_table_that_all_inputs_share_counts_once(serve, habits, monkeypatch):
    monkeypatch.setenv("ASSAY_PLUGIN_FAULT", "table")
    server = serve("--problems", habits.parent, "--plugin-memory-mib", "512")
    assert verdict(server.grade("habits", b"1\n8\n", b"1")) == "ACCEPTED"


def test_verify_finds_a_false_claim_to_be_stateless(assay, habits, monkeypatch):
    monkeypatch.setenv("ASSAY_PLUGIN_FAULT", "stateless")
    outcome, detail = checks_of(assay.json("verify", habits, status=1))["state"]
    assert outcome == "FAILED" and "must not be stateless" in detail


@pytest.mark.parametrize("fault", ["", "fragile"])
def test_a_generator_that_retries_or_crashes_loses_no_counterexample(
    assay, habits, monkeypatch, fault
):
    monkeypatch.setenv("ASSAY_PLUGIN_FAULT", fault)
    wrong = assay.file("wrong.c", '#include <stdio.h>\nint main() { puts("0"); }')
    found = assay.json("stress", habits, wrong, "--seed", "1", status=1)["stress"]["counterexample"]
    assert base64.b64decode(found["input"]) == b"1\n1\n"
    assert "stopped because" not in found["shrinking"]


def test_a_python_check_that_returns_a_bool_gives_no_verdict(assay, monkeypatch):
    monkeypatch.setenv("ASSAY_PLUGIN_FAULT", "bool")
    assay("grade", TESTDATA / "sdk/habits.py", "--test", "again", "-", stdin=b"2", status=3)
    assert "returned False; reject with `require`" in assay.stderr


def python_plugin(assay, functions, description="", start=""):
    """Its input is one digit, which is 1 in the sample and 2 in the test."""
    plugin = assay.folder / "digit.py"
    plugin.write_text(f"""#!/usr/bin/env python3
from assay_sdk import *
{start}
Solver(
    Description(**dict(samples=[Sample("1", "1")], tests=[Test("two", "2")]) | dict({description})),
    parse=lambda reader: reader.integer("n", 0, 9),
    generate=lambda random, out: out.line(random.integer(0, 9)),
    {functions},
).serve()
""")
    plugin.chmod(0o755)
    return plugin


def test_a_slow_start_of_an_interactor_is_not_the_programs_time(assay):
    talk = "interact=lambda n, program, reply: reply.line(n)"
    plugin = python_plugin(assay, talk, start="import time; time.sleep(3.2)")
    assay("judge", plugin, assay.file("a.py", "input()"), "--samples")


def test_a_program_that_waits_in_an_interaction_is_reminded_to_flush(assay, examples):
    program = assay.file("a.py", "import sys; input(); print(7); sys.stdin.read()")
    plugin = examples / "guess-number/plugins/guess-number"
    record = assay.json("judge", plugin, program, "--samples", status=1)
    assert "may not have flushed" in record["reason"]


def test_a_program_that_fails_a_sample_outside_the_subtasks_is_not_accepted(assay):
    subtasks = "subtasks=[Subtask('even', 10, lambda n: n == 2)]"
    plugin = python_plugin(assay, "solve=lambda n: n", subtasks)
    record = assay.json("judge", plugin, assay.file("a.py", "print(2)"), status=1)
    assert (record["verdict"], record["score"]) == ("VERDICT_PARTIALLY_ACCEPTED", 10)
    assert record["reason"].startswith("test sample-1")
    assert assay.json("judge", plugin, assay.file("b.py", "print(input())"))["score"] == 10


@pytest.mark.parametrize(
    ("solve", "cause"),
    [
        ("lambda n, out: print(n)", "every answer is empty"),
        ("lambda n: [][n]", "ends: IndexError: list index out of range (line 8, in <lambda>)"),
    ],
)
def test_verify_names_a_mistake_in_the_reference(assay, solve, cause):
    plugin = python_plugin(assay, f"solve={solve}", "samples=[]")
    assert cause in checks_of(assay.json("verify", plugin, status=1))["tests"][1]


def test_verify_warns_of_an_allowance_for_no_language(assay):
    plugin = python_plugin(assay, "solve=lambda n: n", "allowances={'python3': Allowance(2)}")
    outcome, detail = checks_of(assay.json("verify", plugin))["allowances"]
    assert outcome == "WARNING" and "python3" in detail


def test_verify_holds_a_put_test_to_the_plugin(assay):
    plugin = python_plugin(assay, "solve=lambda n: n")
    for text, answer, detail in ("30", "30", "n is 30"), ("4", "6", "disagrees"), ("4", "4", ""):
        assay("put-test", plugin, "put", assay.file("in", text), assay.file("answer", answer))
        report = assay.json("verify", plugin, status=1 if detail else 0)
        assert detail in checks_of(report)["tests"][1]


def test_a_python_list_of_floats_gets_a_tolerance(assay):
    start = "def thirds(n) -> list[float]: return [n / 3]"
    plugin = python_plugin(assay, "solve=thirds", start=start)
    assay("grade", plugin, "--test", "two", "-", stdin=b"0.6666667")
    assay("grade", plugin, "--test", "two", "-", stdin=b"0.667", status=1)


def build_released(prefix, folder, headers, *flags):
    """With the command of that release's plugin.mk."""
    library = prefix / "lib/assay"
    source = TESTDATA / "release-1/solver.cc"
    link = f"-Wl,--allow-shlib-undefined,--disable-new-dtags,-rpath,{library}"
    command = [CXX, "-std=c++20", "-O2", *flags, f"-I{headers}", source, "-o", folder / "released"]
    subprocess.run([*command, library / "libassay_sdk.so", link], check=True)
    return folder / "released"


@pytest.mark.parametrize("release", ["1.0", "this one"])
def test_a_plugin_of_release_1_works_as_a_binary_and_as_source(assay, prefix, release):
    headers = (TESTDATA / "release-1" if release == "1.0" else prefix) / "include"
    plugin = build_released(prefix, assay.folder, headers)
    assert checks_of(assay.json("verify", plugin))["samples"][1].endswith("agrees with 1 sample")
    program = assay.file("sum.py", "input()\nprint(sum(map(int, input().split())))")
    record = assay.json("judge", plugin, program)
    assert record["program"]["limits"]["cpuTime"] == "2s"
    assert "not the sum" in assay("grade", plugin, "--test", "nines", "-", stdin=b"1", status=1)


def test_a_released_format_with_empty_lines_keeps_them(assay, prefix):
    plugin = build_released(prefix, assay.folder, TESTDATA / "release-1/include", "-DEMPTY_LINE")
    assay("remove-test", plugin, "nines")
    program = assay.file(
        "sum.py", "if int(input()) > 1: input()\nprint(sum(map(int, input().split(' '))))"
    )
    assay("hack", assay.json("judge", plugin, program)["name"], stdin=b"2\n\n1  2\n")
    assert "other empty lines" in checks_of(assay.json("verify", plugin, status=1))["generator"][1]
