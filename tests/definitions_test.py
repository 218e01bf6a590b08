"""Problems that a judge system sends, stores and edits."""

import hashlib
import json
import shutil

import pytest
from packages import (
    CHECKER_IN_C,
    HIGHEST,
    NEW,
    SUM_IN_C,
    definition,
    kattis,
    one_test,
    write,
    zipped,
)

from assay.v1.grader_service_pb2 import CreateUploadRequest
from harness import fails_with, program, verdict

SMALL_SUM = SUM_IN_C.replace("a + b", "(a + b) % 1000")
PLAIN = {"1.in": "1 2\n", "1.out": "3\n", "10.in": "700 300\r\n", "10.out": "1000"}
PLAIN |= {"2.in": "5 0\n", "2.out": "5\n"}


def names(record):
    return [test.name for test in record.program.tests]


def test_a_definition_outlives_its_server_and_can_be_rejudged(serve_on_each, tmp_path):
    idle = serve_on_each(slots=0)
    right = idle.submit("", SUM_IN_C, definition=definition(), request_id="1")
    wrong = idle.submit("", SMALL_SUM, definition=definition())
    assert idle.submit("", SUM_IN_C, definition=definition(), request_id="1").name == right.name
    with fails_with("ALREADY_EXISTS"):
        idle.submit("", SUM_IN_C, definition=definition(b"0"), request_id="1")
    idle.kill()
    shutil.rmtree(tmp_path / "data/cache", ignore_errors=True)

    server = serve_on_each()
    assert [verdict(server.wait(r.name)) for r in (right, wrong)] == ["ACCEPTED", "WRONG_ANSWER"]
    assert names(server.get(right.name)) == ["1", "large"]
    (same,) = server.call("Rejudge", names=[right.name])
    assert (verdict(same.after), same.after.problem_revision) == (
        "ACCEPTED",
        right.problem_revision,
    )
    news = server.call("Rejudge", filter={"language": "c"}, definition=definition(b"0"))
    after = {item.before.name: verdict(item.after) for item in news if item.changed}
    assert after == {right.name: "WRONG_ANSWER", wrong.name: "ACCEPTED"}
    (kept,) = server.call("Rejudge", names=[wrong.name])
    assert verdict(kept.after) == "ACCEPTED"


def test_an_upload_is_needed_only_for_a_new_definition(serve_on_each, assay):
    server = serve_on_each()
    data = b"40 2" + b" " * 5_000_000
    name = "uploads/" + hashlib.sha256(data).hexdigest()
    sent = definition(tests=[{"input_upload": name, "answer": b"42"}])
    with fails_with("NOT_FOUND", name):
        server.submit("", SUM_IN_C, definition=sent)
    assert server.grader.CreateUpload(iter([CreateUploadRequest(chunk=data)])).name == name
    assert verdict(server.judge("", SUM_IN_C, definition=sent)) == "ACCEPTED"
    pruned = assay.json("prune", "--keep-days", "0", *server.database)
    assert (pruned["uploads"], pruned["revisions"]) == (1, 1)
    with fails_with("NOT_FOUND", name):
        server.submit("", SUM_IN_C, definition=sent)


def test_checkers_interactors_and_groups(server):
    def judge(source, **fields):
        return server.judge("", source, definition=definition(**fields))

    checker = {"program": program(CHECKER_IN_C), "convention": "CONVENTION_KATTIS"}
    assert [verdict(judge(s, checker=checker)) for s in (SUM_IN_C, SMALL_SUM)] == [
        "ACCEPTED",
        "WRONG_ANSWER",
    ]
    with fails_with("INVALID_ARGUMENT", "checker does not compile"):
        judge(SUM_IN_C, checker=checker | {"program": program("?")})
    asks = """#include "ask.h"
        int main(int count, char** v) { long a, b, sum; fscanf(fopen(v[1], "r"), "%ld %ld", &a, &b);
          printf("%ld %ld\\n", a, b); fflush(stdout);
          return scanf("%ld", &sum) != 1 || sum != a + b; }"""
    testlib = {
        "program": program(asks),
        "convention": "CONVENTION_TESTLIB",
        "files": {"ask.h": b"#include <stdio.h>"},
    }
    assert [verdict(judge(s, interactor=testlib)) for s in (SUM_IN_C, SMALL_SUM)] == [
        "ACCEPTED",
        "WRONG_ANSWER",
    ]

    small, large = {"input": b"1 2", "answer": b"3"}, {"input": b"999 9", "answer": b"1008"}
    groups = [
        {"name": "all", "points": 20},
        {"name": "each", "points": 30, "policy": "POLICY_EACH_TEST", "required_groups": ["all"]},
        {"name": "last", "points": 50, "required_groups": ["each"]},
    ]
    placed = (small, "all"), (large, "each"), (small, "each"), (small, "each"), (small, "last")
    tests = [test | {"group": group} for test, group in placed]
    assert judge(SUM_IN_C, groups=groups, tests=tests).score == 100
    partial = judge(SMALL_SUM, groups=groups, tests=tests)
    assert (verdict(partial), partial.score) == ("PARTIALLY_ACCEPTED", 40)
    for listed, scores in (False, []), (True, [20, 20, 0]):
        record = server.records(include_groups=listed)[0]
        assert [group.score for group in record.program.groups] == scores


@pytest.mark.parametrize("convention", ["KATTIS", "TESTLIB"])
def test_a_checkers_half_is_half_of_a_group_and_otherwise_wrong(server, convention):
    half = """#include <stdio.h>
        #include <unistd.h>
        int main(int count, char** v) { if (chdir(v[3]) != 0) return fputs("points 50", stderr), 7;
          fputs("0.5", fopen("score_multiplier.txt", "w")); return 42; }"""
    checker = {"program": program(half), "convention": "CONVENTION_" + convention}
    plain = server.judge("", SUM_IN_C, definition=definition(checker=checker))
    assert (verdict(plain), plain.HasField("score")) == ("WRONG_ANSWER", False)
    tests = [{"input": b"1 2", "group": "a", "sample": True}]
    scored = definition(checker=checker, tests=tests, groups=[{"name": "a", "points": 40}])
    record = server.judge("", SUM_IN_C, definition=scored)
    assert (record.score, verdict(record.program.groups[0])) == (20, "PARTIALLY_ACCEPTED")
    assert not server.judge("", SUM_IN_C, definition=scored, samples_only=True).HasField("score")


def test_one_submissions_limits_do_not_bear_on_a_derived_time_limit(assay):
    hungry = "static volatile char used[40 << 20];\n" + SUM_IN_C.replace(
        "long a", "for (int i = 0; i < sizeof used; ++i) used[i] = 1; long a"
    )
    package = write(assay.folder / "sum", kattis(NEW) | {"submissions/accepted/sum.c": hungry})
    assert "accepted" in assay(
        "judge", package, assay.file("a.c", SUM_IN_C), "--memory-limit-mib", "16"
    )


def test_a_stored_problem_is_edited_through_any_server(serve_on_each):
    first, second = serve_on_each(), serve_on_each(slots=0)
    stored = first.call("PutProblem", problem="sum", definition=definition())
    wrong = second.judge("sum", SMALL_SUM)
    assert (verdict(wrong), wrong.problem_revision) == ("WRONG_ANSWER", stored.revision)

    guard = {"problem": "sum", "problem_revision": stored.revision}
    second.call("PutTest", **guard, test={"name": "zero", "input": b"0 0\r\n", "answer": b"0"})
    with fails_with("ABORTED", "has the revision"):
        first.call("PutProblem", **guard, definition=definition(b"0"))
    assert first.call("RemoveTest", problem="sum", test="large").tests == ["1", "zero"]
    assert second.call("GetTest", problem="sum", test="zero").input == b"0 0\n"
    (news,) = second.call("Rejudge", problem="sum")
    assert (verdict(news.after), names(first.get(wrong.name))) == ("ACCEPTED", ["1", "zero"])

    first.call("DeleteProblem", problem="sum")
    with fails_with("NOT_FOUND"):
        second.problem("sum")
    assert second.call("PutProblem", problem="sum", definition=definition()) == stored


def test_settings_apply_to_packages_and_plugins(serve, assay, tmp_path):
    server = serve("--problems", write(tmp_path / "sum", one_test()))
    remote = "--server", server.address
    flags = "--time-limit", "0.5", "--define", "SITE", "--allowance", "c=3t+1,2m"
    for problem in "sum", "boj-2480":
        assay("set-problem", problem, *flags, "--allow-language", "c", *remote)
        limits = server.judge(problem, "#ifdef SITE\n" + SUM_IN_C + "#endif").program.limits
        assert (limits.cpu_time.ToMilliseconds(), limits.memory_bytes) == (2500, 256 << 20)
        with fails_with("INVALID_ARGUMENT", "takes only c"):
            server.submit(problem, "print(3)", "python")
    assert {verdict(record) for record in server.records()} == {"ACCEPTED", "WRONG_ANSWER"}
    assay("set-problem", "sum", "--allowance", "pyhton=3t", *remote, status=2)
    assert "unknown language" in assay.stderr
    assert (
        assay.json("set-problem", "sum", "--reset", "limits", *remote)["limits"]["cpuTime"] == "1s"
    )


def test_an_added_test_that_became_invalid_is_named_and_can_be_removed(assay):
    folder = write(assay.folder / "highest", HIGHEST | {"generator.c": None})
    test = assay.json("add-test", folder, stdin=b"1\n777\n")["test"]
    write(folder, {"validator.cpp": HIGHEST["validator.cpp"].replace("x < 1", "x > 99")})
    shown = assay("judge", folder, folder / "correct.c")
    assert f"not run: test {test}: the input is not valid" in shown
    assert "the input is not valid" in assay("tests", folder)
    assay("remove-test", folder, test)
    assert [test["name"] for test in assay.json("tests", folder)["tests"]] == ["sample_1.in"]


def test_a_plain_folder_or_zip_is_a_problem(assay):
    source = assay.file("a.c", SUM_IN_C)
    folder = write(assay.folder / "sum", PLAIN | {"a.out": b"\x7fELF\0", "README.md": ""})
    for problem in "sum", zipped(assay.folder / "sum.zip", PLAIN, "outer/tests/"):
        record = assay.json("judge", problem, source)["program"]
        assert [test["name"] for test in record["tests"]] == ["1", "2", "10"]
        assert (record["limits"]["cpuTime"], record["limits"]["memoryBytes"]) == (
            "2s",
            str(256 << 20),
        )
    package = write(assay.folder / "package", one_test())
    for problem in folder, package:
        limits = "--time-limit", "0.25", "--memory-limit-mib", "32"
        assert "of 250 ms" in assay("judge", problem, source, *limits)

    assay("tests", "sum", "--out", "copy")
    assert "accepted" in assay("judge", "copy", source)
    write(assay.folder / "site", {f"adding/{name}": text for name, text in PLAIN.items()})
    assert "accepted" in assay("judge", "adding", source, "--problems", "site")
    for stray, cause in ("3.in", '"3.in" has no answer'), ("checker.cpp", "would not be used"):
        assay("judge", write(folder, {stray: ""}), source, status=2)
        assert cause in assay.stderr
        (folder / stray).unlink()


def test_commands_send_folders_and_json_to_a_server(server, assay):
    source, remote = assay.file("a.c", SUM_IN_C), ("--server", server.address)
    write(assay.folder / "sum", PLAIN)
    assert "(definition)" in assay("judge", "./sum", source, *remote)
    text = {
        "limits": {"cpuTime": "1s", "memoryBytes": 1 << 26},
        "tests": [{"input": "MSAy", "answer": "NA=="}],
    }
    assay("judge", assay.file("sum.json", json.dumps(text)), source, *remote, status=1)
    mended = assay.file("sum.json", json.dumps(text).replace("NA==", "Mw=="))
    assert "1 changed" in assay("rejudge", "--definition", mended, "submissions/2", *remote)

    assert "with 3 tests, and is hidden" in assay("put-problem", "sum", "sum", "--hide", *remote)
    assert "with 4 tests" in assay(
        "put-test", "sum", "s", "sum/1.in", "sum/2.out", "--sample", *remote
    )
    shown = assay("judge", "sum", source, "--samples", *remote, status=1)
    assert "expected:\n  5\ngot:\n  3\nwrong answer on the samples" in shown
    assay("delete-problem", "sum", *remote)
    assay("problems", "sum", *remote, status=2)


def test_commands_send_a_zip_of_tests_to_a_server_and_refuse_a_package(server, assay):
    source, remote = assay.file("a.c", SUM_IN_C), ("--server", server.address)
    zipped(assay.folder / "sum.zip", PLAIN, "outer/tests/")
    record = assay.json("judge", "sum.zip", source, *remote)
    assert [test["name"] for test in record["program"]["tests"]] == ["1", "2", "10"]
    assert "with 3 tests" in assay("put-problem", "sum", "sum.zip", *remote)
    package = zipped(assay.folder / "package.zip", PLAIN, "outer/data/secret/")
    assay("judge", package, source, *remote, status=2)
    assert "it is a package; use assay upload" in assay.stderr


def test_a_run_takes_limits_arguments_files_and_an_expected_output(server, assay):
    source = """#include <stdio.h>
        int main(int n, char** v) { double x; fscanf(fopen(v[1], "r"), "%lf", &x);
          while (n > 2) continue; printf("%f\\n", x); }"""

    def run(*arguments, **fields):
        fields.setdefault("files", {"in/a b": b"0.5"})
        return server.call(
            "RunProgram", program=program(source), arguments=["in/a b", *arguments], **fields
        )

    assert (verdict(run()), run().output) == ("UNSPECIFIED", b"0.500000\n")
    assert run(expected_output=b"0.5").difference.output.excerpt == "0.500000"
    assert (
        verdict(run(expected_output=b"0.5\r\n", comparison={"absolute_tolerance": 1e-9}))
        == "ACCEPTED"
    )
    slow = run("spin", limits={"cpu_time": {"nanos": 50_000_000}})
    assert verdict(slow) == "TIME_LIMIT_EXCEEDED" and "of 0.05 s" in slow.reason
    long = run(limits={"output_bytes": 3})
    assert verdict(long) == "OUTPUT_LIMIT_EXCEEDED" and "of 3 bytes" in long.reason
    flags = "--arg", "x", "--file", assay.file("x", "2"), "--expected", "x"
    assay("run", assay.file("a.c", source), *flags, "--tolerance", "0")
    assay("run", "a.c", *flags, status=1)


def test_a_run_has_room_for_a_long_expected_output(server):
    source = r"""#include <stdio.h>
        int main() { for (int i = 0; i < 5 << 20; ++i) puts("7"); }"""

    def run(**fields):
        return verdict(server.call("RunProgram", program=program(source), **fields))

    expected = b"7\n" * (5 << 20)
    assert run(expected_output=expected) == "ACCEPTED"
    assert run(expected_output=b"7") == "OUTPUT_LIMIT_EXCEEDED"
    assert (
        run(expected_output=expected, limits={"output_bytes": 1 << 20}) == "OUTPUT_LIMIT_EXCEEDED"
    )


def test_a_faulty_run_is_refused_without_waiting_for_a_slot(serve):
    idle = serve("--slots", "0")
    for cause, fields in {
        "../x": {"files": {"../x": b""}},
        "32 MiB": {"limits": {"output_bytes": 1 << 26}},
        "expected output may": {"expected_output": b"7" * (33 << 20)},
        "needs an expected output": {"comparison": {}},
        "256 arguments": {"arguments": ["x"] * 257},
    }.items():
        with fails_with("INVALID_ARGUMENT", cause):
            idle.call("RunProgram", program=program(SUM_IN_C), **fields)
