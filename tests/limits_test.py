"""Large requests and packages cost no more than they have to."""

import pytest
from packages import NEW, SUM_IN_C, one_test, write, zipped

from assay.v1 import grader_service_pb2 as api
from assay.v1.comparison_pb2 import Comparison
from assay.v1.judge_service_pb2 import CreateSubmissionRequest
from harness import PATIENCE, SANITIZED, fails_with, grade_request, program, verdict

MIB = 1 << 20
MEASURING_PLUGIN = """#!/usr/bin/env python3
import sys
from google.protobuf import proto
from assay.v1.solver_pb2 import SolverRequest, SolverResponse

while (request := proto.parse_length_prefixed(SolverRequest, sys.stdin.buffer)) is not None:
    response = SolverResponse(id=request.id)
    if request.HasField("describe"):
        response.describe.title = "Any wrong output"
        response.describe.limits.cpu_time.seconds = 1
        response.describe.limits.memory_bytes = 64 << 20
        response.describe.checker.SetInParent()
        response.describe.samples.add(input=b"1", answer=b"1")
    for text in request.solve.inputs:
        response.solve.results.add(answer=text)
    for case in request.check.cases:
        response.check.results.add(outcome="OUTCOME_WRONG_ANSWER", reason=str(len(case.output)))
    proto.serialize_length_prefixed(response, sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""


def peak_mib(server):
    return server.count("status", "VmHWM") // 1024


def upload(server, content):
    pieces = (content[start : start + MIB] for start in range(0, len(content), MIB))
    requests = (api.CreateUploadRequest(chunk=piece) for piece in pieces)
    return server.grader.CreateUpload(requests, timeout=PATIENCE).name


@pytest.mark.parametrize(
    "token, code, text",
    [
        ("not-the-right-token", "UNAUTHENTICATED", ""),
        ("secret-token-of-site", "INVALID_ARGUMENT", "10000"),
    ],
)
def test_an_oversized_batch_is_refused_unparsed(serve, tmp_path, token, code, text):
    write(tmp_path, {"tokens": "site judge secret-token-of-site\n"})
    server = serve("--tokens", tmp_path / "tokens")
    before = peak_mib(server)
    empty_item = api.BatchGradeOutputsRequest(requests=[{}]).SerializeToString()
    call = server.channel.unary_unary("/assay.v1.GraderService/BatchGradeOutputs")
    with fails_with(code, text):
        call(empty_item * (4 * MIB), metadata=[("authorization", f"Bearer {token}")])
    assert SANITIZED or peak_mib(server) < before + 150


def test_unknown_fields_are_not_stored(serve_on_each):
    server = serve_on_each()
    request = CreateSubmissionRequest(problem="boj-2480", program=program(SUM_IN_C))
    # Program has no field 7.
    request.program.MergeFromString(
        api.GradeOutputRequest(request_id="x" * 4 * MIB).SerializeToString()
    )
    assert request.ByteSize() > 4 * MIB
    name = server.judging.CreateSubmission(request).name
    stored = server.get(name, view=api.SUBMISSION_VIEW_FULL).payload.source.program
    assert stored.ByteSize() < 1000 and stored.source == SUM_IN_C.encode()


def test_kattis_flags_have_a_limit(serve):
    def comparison(size):
        return Comparison(mode=Comparison.MODE_KATTIS, kattis_flags="case_sensitive".ljust(size))

    server = serve()
    assert verdict(server.grade(comparison=comparison(4096))) == "ACCEPTED"
    with fails_with("INVALID_ARGUMENT", "4096"):
        server.grade(comparison=comparison(4097))


def test_yaml_with_too_many_values_is_refused_unparsed(serve, tmp_path):
    def package(values):
        settings = NEW + "limits: {time_limit: 1}\nkeywords: [" + "a," * values + "a]"
        return zipped(tmp_path / "sum.zip", one_test() | {"problem.yaml": settings})

    server = serve()
    server.upload("sum", package(1000))
    before = peak_mib(server)
    for values in 500_000, 50_000:
        with fails_with("INVALID_ARGUMENT", "50000"):
            server.upload("sum", package(values))
    assert SANITIZED or peak_mib(server) < before + 100


def test_a_batch_of_many_uploads_opens_few_files(serve_on_each):
    server = serve_on_each(wrapper=["sh", "-c", 'ulimit -n 200 && exec "$@"', "sh"])
    names = [upload(server, b"%d\n" % number) for number in range(1001, 1301)]
    results = server.batch(grade_request(output=None, output_upload=name) for name in names)
    assert {result.error.message for result in results} == {""}
    verdicts = [verdict(result.submission) for result in results]
    assert verdicts == ["WRONG_ANSWER"] * 299 + ["ACCEPTED"]


def test_a_plugins_checker_gets_an_output_of_nearly_64_mib(serve, tmp_path):
    plugins = write(tmp_path / "plugins", {"measuring.py": MEASURING_PLUGIN})
    (plugins / "measuring.py").chmod(0o755)
    server = serve("--problems", plugins, "--plugin-seconds", str(PATIENCE))
    output = b"7" * (63 * MIB + MIB // 2)
    record = server.grade("measuring", b"1", output)
    assert (verdict(record), record.reason) == ("WRONG_ANSWER", str(len(output)))
