"""Loading packages, good and bad."""

import stat
import zipfile

import pytest
from packages import (
    DIFFERENCE,
    HIGHEST,
    NEW,
    SUM_IN_C,
    cases,
    kattis,
    one_test,
    polygon,
    write,
    zipped,
)

from assay.v1 import problem_service_pb2 as api
from harness import fails_with, verdict

VALIDATOR = """import re, sys
sys.exit(42 if re.fullmatch(r"\\d+ \\d+\\n", sys.stdin.read()) else "two numbers, please")"""


@pytest.fixture
def judge(assay):
    def run(package, source=SUM_IN_C, *flags, status=0):
        return assay.json("judge", package, assay.file("a.c", source), *flags, status=status)

    return run


def upload(server, name, path):
    content = path.read_bytes()
    halves = [{"problem": name, "chunk": content[:50]}, {"chunk": content[50:]}]
    return server.problems.UploadProblem(api.UploadProblemRequest(**half) for half in halves)


def test_a_zip_with_a_wrapper_folder_and_clutter(judge, tmp_path):
    files = {f"sum/{name}": text for name, text in kattis().items()}
    files |= {"__MACOSX/sum/._problem.yaml": "\0", "sum/data/secret/._zero.in": "\0"}
    judged = judge(zipped(tmp_path / "sum.zip", files))
    assert [test["name"] for test in judged["program"]["tests"]] == [
        "sample/1",
        "secret/large",
        "secret/zero",
    ]


@pytest.mark.parametrize("answer", ["3\r\n".encode("utf-16"), b"3\r\r\n", b"\xef\xbb\xbf3\n"])
def test_an_answer_as_it_was_saved(judge, tmp_path, answer):
    files = one_test(answer=answer) | {
        "data/secret/test_group.yaml": "output_validator_args: [space_change_sensitive]"
    }

    assert judge(write(tmp_path / "sum", files))["verdict"] == "VERDICT_ACCEPTED"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"data/secret/zero.in": None}, "data/secret/zero.ans: this answer has no input"),
        ({"data/secret/zero.ans": None}, "data/secret/zero.in: this input has no answer"),
        ({"problem.yaml": "validation: custom"}, "asks for an output validator"),
        ({"problem.yaml": "name: [a"}, "problem.yaml"),
        ({"problem.yaml": "limit: {}"}, "limit"),
        ({"problem.yaml": "limits: {memory: lots}"}, "memory"),
        ({"problem.yaml": "problem_format_version: 2099-01"}, "2099-01"),
        ({"problem.yaml": NEW + "type: essay"}, '"essay" is not supported'),
        ({"problem.yaml": "validator_flags: nearly"}, "nearly"),
        ({"data/secret/zero.ans": "안녕".encode("cp949")}, "data/secret/zero.ans"),
        ({"data/testdata.yaml": "grader_flags: always_accept"}, "always_accept"),
        (
            dict.fromkeys(cases(zero="ab", large="ab")) | {"data/secret/test_group.yaml": ""},
            "no tests",
        ),
        (
            {
                "problem.yaml": NEW + f"constants: {{a: {'a' * 99999}}}",
                "data/secret/zero.yaml": "{{a}}" * 999,
            },
            "64 MiB",
        ),
        ({"include/grader.c": ""}, "it belongs in include/default/"),
        ({".timelimit": "soon"}, ".timelimit"),
    ],
)
def test_a_fault_is_named(assay, tmp_path, change, complaint):
    assay("problems", write(tmp_path / "sum", kattis() | change), status=2)
    assert complaint in assay.stderr


@pytest.mark.parametrize(
    ("change", "limit"),
    [
        ({}, "1s"),
        ({"problem.yaml": NEW + "limits: {time_resolution: 0.75}"}, "0.750s"),
        ({".timelimit": "3.5\n"}, "3.500s"),
        ({"domjudge-problem.ini": "timelimit='4'\n"}, "4s"),
        (
            {
                "submissions/accepted/slow.c": "#include <time.h>\n"
                + SUM_IN_C.replace("{", "{ while (clock() < 0.25 * CLOCKS_PER_SEC);")
            },
            "2s",
        ),
    ],
)
def test_a_time_limit_is_read_or_derived(judge, tmp_path, change, limit):
    judged = judge(write(tmp_path / "sum", kattis("name: Sum") | change))
    assert judged["program"]["limits"]["cpuTime"] == limit


def test_shared_tests_and_stray_files(assay, judge, tmp_path):
    strays = {
        "data/secret/.gitkeep": "",
        "data/secret/zero.png": b"\x89PNG",
        "data/secret/b/.gitkeep": "",
    }
    package = write(tmp_path / "sum", kattis() | strays)
    for suffix in (".in", ".ans"):
        (package / f"data/secret/b/zero{suffix}").symlink_to(f"../zero{suffix}")
    assert judge(package)["program"]["testCount"] == 4
    (package / "data/secret/c").symlink_to("gone")
    assay("problems", package, status=2)
    assert "data/secret/c" in assay.stderr


def test_a_link_that_leaves_the_package_needs_leave(assay, judge, tmp_path):
    package = write(tmp_path / "sum", kattis() | {"data/secret/zero.ans": None})
    (package / "data/secret/zero.ans").symlink_to(write(tmp_path / "outside", {"a": "5\n"}) / "a")
    assay("problems", package, status=2)
    assert "data/secret/zero.ans" in assay.stderr
    assert "--link-root" in assay.stderr
    assert (
        judge(package, SUM_IN_C, "--link-root", tmp_path / "outside")["verdict"]
        == "VERDICT_ACCEPTED"
    )


def test_the_output_limit_fits_a_large_answer(judge, tmp_path):
    source = (
        '#include <stdio.h>\nint main() { for (int i = 0; i < 1200000; ++i) puts("123456789"); }'
    )
    judged = judge(write(tmp_path / "sum", one_test(answer="123456789\n" * 1_200_000)), source)
    assert judged["verdict"] == "VERDICT_ACCEPTED"


def test_polygon_generates_and_runs_every_test(judge, tmp_path):
    tests = ['method="manual"'] + [f'cmd="gen {i} 1"' for i in range(2, 101)] + ['method="manual"']
    pretests = '<testset name="pretests"><tests><test method="manual"/></tests></testset>'
    files = polygon(tests, more_testsets=pretests) | {
        "tests/01": "1 1\r\n",
        "tests/101": "7 500\r\n",
    }
    package = write(tmp_path / "sum", files)
    assert len(judge(package)["program"]["tests"]) == 101
    assert judge(package, SUM_IN_C.replace("a + b", "a + b % 100"), status=1)["reason"].startswith(
        "test 101:"
    )


def test_polygon_with_an_absent_checker(assay, tmp_path):
    files = polygon(['cmd="gen 1 2"'], '<checker><source path="files/check.cpp"/></checker>')
    assay("problems", write(tmp_path / "sum", files), status=2)
    assert "files/check.cpp" in assay.stderr


def test_grade_solve_and_generate(assay, tmp_path):
    package = write(tmp_path / "highest", HIGHEST)
    assert assay("solve", package, stdin=b"3\r\n1 8 2") == "8\n"
    assay("solve", package, stdin=b"3\n1 8", status=2)
    assert "a number is missing" in assay.stderr
    generated = assay("generate", package, "--seed", "5")
    assert (
        generated
        == assay("generate", package, "--seed", "5")
        != assay("generate", package, "--seed", "6")
    )
    highest = max(map(int, generated.split()[1:]))
    assay("grade", package, assay.file("in", generated), assay.file("out", f"{highest}"))
    assay("grade", package, "--test", "sample_1.in", "out", status=1)


def test_checkers_of_testcase_ac_get_trimmed_lines(assay, tmp_path):
    checker = "import sys\nsys.exit(any(open(f).read() != '9\\n\\n 9' for f in sys.argv[2:4]))"
    files = HIGHEST | {"checker.py": checker, "sample_1.out": "9 \n\n 9\n"}
    grade = "grade", write(tmp_path / "highest", files), "--test", "sample_1.in"
    assay(*grade, assay.file("out", "9\t\r\n \n 9 \n\n"))
    assay(*grade, assay.file("out", "9\n\n9\n"), status=1)


def test_testlib_is_found_or_named(assay, tmp_path):
    files = HIGHEST | {"validator.cpp": '#include "testlib.h"\nint main() { return FINE; }'}
    package = write(tmp_path / "collection/testcase/boj/7", files)
    assay("solve", package, stdin=b"1 4", status=2)
    assert "testlib.h" in assay.stderr
    header = {"third_party/testlib/testlib.h": "#define FINE 0"}
    elsewhere = write(tmp_path / "elsewhere", header) / next(iter(header))
    assert assay("solve", package, "--testlib", elsewhere, stdin=b"1 4") == "4\n"
    write(tmp_path / "collection", header)
    assert assay("solve", "boj-7", "--problems", tmp_path / "collection", stdin=b"1 4") == "4\n"


def test_verify_shows_labels_that_hold_and_labels_that_do_not(assay, tmp_path):
    files = kattis() | {
        "input_validators/format.py": VALIDATOR,
        "data/invalid_input/three.in": "1 2 3\n",
        "submissions/wrong_answer/minus.py": DIFFERENCE,
        "submissions/accepted/sum.st": "Smalltalk quit.",
    }
    package = write(tmp_path / "sum", files)
    lines = [" ".join(line.split()) for line in assay("verify", package).splitlines()]
    assert "inputs passed validated 3 inputs" in lines
    assert any(line.startswith("minus.py wrong_answer wrong answer WW. ") for line in lines)
    assert "submissions/accepted/sum.st: its language is not offered" in lines

    write(package, {"submissions/accepted/minus.py": DIFFERENCE} | cases(bad=("1  2\n", "3\n")))
    report = assay("verify", package, status=1)
    assert "submissions/accepted/minus.py: wrong answer on sample/1" in report
    assert "test secret/bad: the input is not valid" in report


def test_an_upload_takes_effect_at_once_and_a_failed_one_changes_nothing(serve, tmp_path):
    server = serve()
    first = upload(server, "sum", zipped(tmp_path / "a.zip", kattis()))
    old = server.judge("sum", SUM_IN_C)
    with fails_with("INVALID_ARGUMENT", "has no answer"):
        upload(server, "sum", zipped(tmp_path / "b.zip", kattis() | {"data/secret/new.in": ""}))
    with fails_with("INVALID_ARGUMENT"):
        upload(server, "sum", write(tmp_path, {"c.zip": "no zip" * 99}) / "c.zip")
    with fails_with("ALREADY_EXISTS"):
        upload(server, "boj-2480", tmp_path / "a.zip")
    assert server.judge("sum", SUM_IN_C).problem_revision == first.revision == old.problem_revision

    second = upload(
        server, "sum", zipped(tmp_path / "d.zip", kattis() | cases(odd=("1 1\n", "3\n")))
    )
    assert second.revision != first.revision
    assert verdict(server.judge("sum", SUM_IN_C)) == "WRONG_ANSWER"
    assert server.get(old.name) == old


def test_a_running_job_keeps_its_revision(serve, tmp_path):
    package = write(tmp_path / "problems/sum", kattis())
    server = serve("--problems", tmp_path / "problems")
    slow = "#include <unistd.h>\n" + SUM_IN_C.replace("{", "{ usleep(500000);")
    name = server.submit("sum", slow).name
    next(event for event in server.watch(name) if event.HasField("test"))
    write(package, cases(zero=("5 0\n", "6\n")))
    assert verdict(server.wait(name)) == "ACCEPTED"
    assert verdict(server.judge("sum", SUM_IN_C)) == "WRONG_ANSWER"


@pytest.mark.parametrize("kind", ["up", "absolute", "link", "deep", "many"])
def test_an_archive_stays_within_its_folder_and_its_limits(assay, tmp_path, kind):
    outside = write(tmp_path / "outside", {"kept": "5\n"})
    with zipfile.ZipFile(zipped(tmp_path / "sum.zip", kattis()), "a") as archive:
        if kind == "link":
            link = zipfile.ZipInfo("door")
            link.create_system, link.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
            archive.writestr(link, str(outside))
        names = {
            "up": ["../" * 20 + str(outside / "new")],
            "absolute": [str(outside / "new")],
            "link": ["door/new"],
            "deep": ["a/" * 40 + "new"],
            "many": map(str, range(100_001)),
        }
        for name in names[kind]:
            archive.writestr(name, "")
    assay("upload", "sum.zip", status=2)
    assert [path.name for path in outside.iterdir()] == ["kept"]
    assert "sum" not in assay("problems")


def test_two_packages_of_one_name_keep_their_records_apart(assay, judge, tmp_path):
    write(tmp_path / "first/a", kattis() | {"input_validators/format.py": VALIDATOR})
    write(tmp_path / "second/a", one_test(answer="4\n"))
    assert judge("first/a")["problem"] == "a" != judge("second/a", status=1)["problem"]
    assert "1 rejudged, 0 changed" in assay("rejudge", "second/a", "--all")
    assert "not broken" in assay("hack", "1", stdin=b"8 9")
