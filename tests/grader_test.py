"""The gRPC API, from a generated client."""

import csv
import hashlib

import pytest

from assay.v1 import grader_service_pb2 as api
from assay.v1 import problem_service_pb2 as problems
from assay.v1.comparison_pb2 import Comparison
from assay.v1.submission_pb2 import VERDICT_ACCEPTED, VERDICT_WRONG_ANSWER, Submission
from harness import TESTDATA, fails_with, grade_request


def upload(server, *chunks):
    return server.grader.CreateUpload(api.CreateUploadRequest(chunk=chunk) for chunk in chunks)


def test_known_answers(server):
    with (TESTDATA / "known_answers.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == 14
    for row in rows:
        text, answer = row["input"].replace("/", "\n").encode(), int(row["answer"])
        assert server.grade(row["problem"], text, b"%d" % answer).verdict == VERDICT_ACCEPTED
        off_by_one = server.grade(row["problem"], text, b"%d" % (answer + 1))
        assert off_by_one.verdict == VERDICT_WRONG_ANSWER


def test_a_record_says_what_happened_and_can_be_graded_again(server):
    graded = server.grade(output=b"\n1200\n", contestant="가'; --")
    assert graded.state == Submission.STATE_DONE
    assert graded.reason == 'line 2, token 1: expected "1300", got "1200"'
    assert (graded.difference.answer.excerpt, graded.difference.output.line) == ("1300", 2)
    assert graded.reference_time.nanos > 0 and graded.check_time.nanos > 0
    problem = server.problems.GetProblem(problems.GetProblemRequest(problem="boj-2480"))
    assert graded.problem_revision == problem.revision != ""

    assert server.get(graded.name) == graded
    assert server.records(contestant="가'; --") == [graded]
    work = server.get(graded.name, view=api.SUBMISSION_VIEW_FULL).payload.output
    assert server.grade(graded.problem, work.input, work.output).reason == graded.reason


def test_grades_against_the_problems_own_tests(server):
    solved = server.problems.Solve(problems.SolveRequest(problem="boj-17825", test="random-1"))
    graded = server.grade("boj-17825", None, solved.answer, test="random-1")
    assert graded.verdict == VERDICT_ACCEPTED
    assert server.grade(input=None, test="sample-2").verdict == VERDICT_WRONG_ANSWER


@pytest.mark.parametrize(
    ("fields", "code", "text"),
    [
        ({"problem": "boj-2840"}, "NOT_FOUND", "did you mean boj-2480?"),
        ({"problem": "가" * 100_000}, "NOT_FOUND", "unknown problem"),
        ({"problem": ""}, "INVALID_ARGUMENT", "no problem id"),
        ({"input": None}, "INVALID_ARGUMENT", "give an input"),
        ({"input": b"3 3 7"}, "INVALID_ARGUMENT", "input line 1, column 5: face is 7"),
        ({"input": b"\xff\x1b" * 9999}, "INVALID_ARGUMENT", r"\xff\x1b"),
        ({"input": None, "test": "sample1"}, "NOT_FOUND", "did you mean sample-1?"),
        ({"contestant": "x" * 257}, "INVALID_ARGUMENT", "the limit is 256"),
        ({"comparison": Comparison(absolute_tolerance=-1)}, "INVALID_ARGUMENT", "tolerance"),
        ({"output": None, "output_upload": "uploads/../records.db"}, "INVALID_ARGUMENT", ""),
        ({"output": None, "output_upload": "uploads/abc"}, "NOT_FOUND", "no upload"),
    ],
)
def test_a_bad_request_is_an_error_and_no_record(server, fields, code, text):
    with fails_with(code, text):
        server.grade(**fields)
    assert server.records() == []


def test_a_batch_has_a_result_for_each_item(server):
    items = [
        grade_request(),
        grade_request("boj-2484", b"1\n1 2 3 4\n", b"300"),
        grade_request("nothing"),
        grade_request(input=b""),
        grade_request(request_id="twice"),
    ] * 300
    results = server.batch(items)
    outcomes = [(result.submission.verdict, result.error.code) for result in results]
    accepted, wrong = (VERDICT_ACCEPTED, 0), (VERDICT_WRONG_ANSWER, 0)
    assert outcomes == [accepted, wrong, (0, 5), (0, 3), accepted] * 300
    assert len(server.records()) == 601
    assert not server.batch([])
    with fails_with("INVALID_ARGUMENT", "the limit is 10000"):
        server.batch([grade_request()] * 10_001)


def test_a_request_id_belongs_to_one_request(server):
    first = server.grade(request_id="a")
    assert server.grade(request_id="a") == first
    with fails_with("ALREADY_EXISTS", first.name):
        server.grade(output=b"0", request_id="a")
    assert server.records() == [first]


def test_lists_and_timings(server):
    first, second = server.grade(), server.grade(output=b"0")
    third = server.grade("boj-2484", b"1\n1 1 1 1", b"0")
    assert server.records(page_size=1) == [third, second, first]
    assert server.records(problem="boj-2480", verdict=VERDICT_WRONG_ANSWER) == [second]
    assert server.records(start_time=second.create_time, end_time=third.create_time) == [second]
    for bad in ({"page_token": "x"}, {"page_size": -1}, {"verdict": 99}):
        with fails_with("INVALID_ARGUMENT"):
            server.records(**bad)
    with fails_with("NOT_FOUND"):
        server.get("submissions/4")

    page = server.grader.ListTimings(api.ListTimingsRequest(page_size=1))
    times = page.timings[0].reference_time
    assert (page.timings[0].problem, times.count) == ("boj-2480", 2)
    assert times.max.nanos == max(first.reference_time.nanos, second.reference_time.nanos)
    rest = server.grader.ListTimings(api.ListTimingsRequest(page_token=page.next_page_token))
    assert [timings.problem for timings in rest.timings] == ["boj-2484"]


def test_problems_are_paged(server):
    first = server.problems.ListProblems(problems.ListProblemsRequest(page_size=2))
    rest = server.problems.ListProblems(
        problems.ListProblemsRequest(page_token=first.next_page_token)
    )
    ids = [problem.id for problem in [*first.problems, *rest.problems]]
    assert len(first.problems) == 2 and not rest.next_page_token
    assert ids == sorted(set(ids)) and {"boj-17825", "boj-2480", "boj-2484", "moody"} <= set(ids)
    assert not first.problems[0].tests


def test_seeds_mean_the_same_inputs_in_every_release(server):
    digest = hashlib.sha256()
    for problem in ("boj-2480", "boj-2484", "boj-17825"):
        for seed in range(1, 101):
            request = problems.GenerateRequest(problem=problem, seed=seed, size=seed)
            digest.update(server.problems.Generate(request).input)
    assert digest.hexdigest()[:16] == "3a8dacf5baeca174"


def test_messages_may_be_far_above_the_default_limit(server):
    text = b"1234 " * 1_000_000
    request = api.CompareOutputRequest(answer=text, output=text)
    assert server.grader.CompareOutput(request).verdict == VERDICT_ACCEPTED
    assert server.grade("moody", text, text).verdict == VERDICT_ACCEPTED
    assert server.grade(output=b" " * (60 << 20) + b"1300").verdict == VERDICT_ACCEPTED
    with fails_with("RESOURCE_EXHAUSTED"):
        server.grade(output=b" " * (65 << 20))


def test_larger_outputs_are_uploaded(serve, tmp_path):
    server = serve("--upload-limit-mib", "70")
    chunks = [b" " * (1 << 20)] * 66 + [b"", b"1300"]
    stored = upload(server, *chunks)
    assert stored.name == "uploads/" + hashlib.sha256(b"".join(chunks)).hexdigest()
    assert server.grade(output=None, output_upload=stored.name).verdict == VERDICT_ACCEPTED

    answer = upload(server, b"13", b"01")
    assert upload(server, b"1301") == answer
    request = api.CompareOutputRequest(answer_upload=answer.name, output_upload=stored.name)
    assert server.grader.CompareOutput(request).verdict == VERDICT_WRONG_ANSWER
    request.comparison.absolute_tolerance = 1
    assert server.grader.CompareOutput(request).verdict == VERDICT_ACCEPTED

    with fails_with("INVALID_ARGUMENT", "limit of 70 MiB"):
        upload(server, *chunks, *chunks)
    assert len(list((tmp_path / "data/uploads").iterdir())) == 2
