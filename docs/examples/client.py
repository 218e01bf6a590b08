"""Grades two outputs. Usage: client.py HOST:PORT"""

import sys
import uuid

import grpc

from assay.v1.grader_service_pb2 import GradeOutputRequest
from assay.v1.grader_service_pb2_grpc import GraderServiceStub
from assay.v1.submission_pb2 import Verdict

with grpc.insecure_channel(sys.argv[1]) as channel:
    grader = GraderServiceStub(channel)
    for output in (b"1300\n", b"1,300\n"):
        request = GradeOutputRequest(
            problem="boj-2480",
            input=b"3 3 6\n",
            output=output,
            contestant="team-7",
            request_id=str(uuid.uuid4()),  # Send the same id again if the call fails.
        )
        submission = grader.GradeOutput(request, timeout=30)
        print(submission.name, Verdict.Name(submission.verdict), submission.reason)
