"""Has Assay judge a site's submissions. Usage: bridge.py HOST:PORT DATABASE"""

import sqlite3
import sys
import time

import grpc

from assay.v1.grader_service_pb2 import Change, WatchChangesRequest
from assay.v1.grader_service_pb2_grpc import GraderServiceStub
from assay.v1.judge_service_pb2 import CreateSubmissionRequest
from assay.v1.judge_service_pb2_grpc import JudgeServiceStub
from assay.v1.submission_pb2 import Verdict

channel = grpc.insecure_channel(sys.argv[1])
db = sqlite3.connect(sys.argv[2], isolation_level=None)
WAITING = "SELECT id, problem, student, language, source FROM submissions WHERE result IS NULL"


def submit(row: int, problem: int, student: str, language: str, source: str) -> None:
    request = CreateSubmissionRequest(contestant=student, request_id=f"row-{row}")
    request.labels.update(site="example", problem=str(problem))
    request.program.language, request.program.source = language, source.encode()
    query = "SELECT time_ms, memory_mib FROM problems WHERE id = ?"
    time_ms, memory_mib = db.execute(query, [problem]).fetchone()
    request.definition.limits.cpu_time.FromMilliseconds(time_ms)
    request.definition.limits.memory_bytes = memory_mib << 20
    query = "SELECT input, answer, is_sample FROM tests WHERE problem = ? ORDER BY number"
    for given, answer, shown in db.execute(query, [problem]):
        request.definition.tests.add(input=given.encode(), answer=answer.encode(), sample=shown > 0)
    call = JudgeServiceStub(channel).CreateSubmission.future(request)  # It is safe to repeat.
    if call.code() == grpc.StatusCode.INVALID_ARGUMENT:
        db.execute("UPDATE submissions SET result = ? WHERE id = ?", [call.details(), row])
    elif error := call.exception():
        raise error


def follow() -> None:
    (cursor,) = db.execute("SELECT cursor FROM assay").fetchone()
    request = WatchChangesRequest(cursor=cursor, filter={"labels": {"site": "example"}})
    for change in GraderServiceStub(channel).WatchChanges(request):
        record = change.submission
        if change.kind in (Change.KIND_FINISHED, Change.KIND_REJUDGED):
            result = Verdict.Name(record.verdict) if record.verdict else "NOT_JUDGED"
            row = record.request_id.removeprefix("row-")
            db.execute("UPDATE submissions SET result = ? WHERE id = ?", [result, row])
            print(record.contestant, result, flush=True)
        db.execute("UPDATE assay SET cursor = ?", [change.cursor])


while True:
    try:
        for submission in db.execute(WAITING).fetchall():
            submit(*submission)
        follow()
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.UNAVAILABLE:
            raise
        time.sleep(1)
