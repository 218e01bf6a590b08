"""Uploading, fetching and listing problems on a live server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from packages import NEW, SUM_IN_C, kattis, one_test, write, zipped

from assay.v1 import problem_service_pb2 as api
from harness import PATIENCE, fails_with, verdict, wait_until

UNUSABLE = {
    "does not compile": kattis() | {"output_validator/check.c": "no C at all"},
    "no time limit": kattis(NEW) | {"submissions/accepted/sum.c": "int main() {}"},
}


@pytest.mark.parametrize("cause", UNUSABLE)
def test_an_upload_that_cannot_be_judged_changes_nothing(serve_on_each, tmp_path, cause):
    server = serve_on_each()
    working = server.upload("sum", zipped(tmp_path / "good.zip", kattis()))
    for problem in "sum", "new":
        with fails_with("INVALID_ARGUMENT", cause):
            server.upload(problem, zipped(tmp_path / "bad.zip", UNUSABLE[cause]))
    record = server.judge("sum", SUM_IN_C)
    assert (verdict(record), record.problem_revision) == ("ACCEPTED", working.revision)
    with fails_with("NOT_FOUND"):
        server.problem("new")


def test_a_look_up_does_not_wait_for_another_problems_download(cluster, proxy, tmp_path):
    uploader, server = cluster.server(), cluster.server("--database-seconds", "300")
    uploader.upload("small", zipped(tmp_path / "small.zip", one_test()))
    # A zip file has its names in the clear.
    uploader.upload("large", zipped(tmp_path / "large.zip", kattis() | {"held-on-the-way": ""}))
    proxy.hold(b"held-on-the-way")
    with ThreadPoolExecutor() as pool:
        large = pool.submit(server.problem, "large")
        try:
            wait_until(lambda: proxy.is_holding)
            assert server.problem("small").test_count == 1
            assert verdict(server.grade()) == "ACCEPTED"
            assert not large.done()
        finally:
            proxy.resume()
        assert large.result().test_count == 3


def test_a_killed_uploads_folder_is_removed_at_the_next_start(serve_on_each):
    server = serve_on_each()
    killed = threading.Event()

    def chunks():
        yield api.UploadProblemRequest(problem="sum", chunk=bytes(1 << 20))
        killed.wait(PATIENCE)

    upload = server.problems.UploadProblem.future(chunks())
    (draft,) = wait_until(lambda: list(server.data.glob("**/package.zip")))
    server.kill()
    killed.set()
    assert upload.exception() and draft.exists()
    serve_on_each()
    wait_until(lambda: not draft.parent.exists())


def test_a_second_listing_reads_no_tests(serve_on_each, tmp_path):
    test_bytes = 4 << 20
    for number in range(4):
        write(tmp_path / f"problems/sum-{number}", one_test(given=" " * test_bytes + "1 2\n"))
    server = serve_on_each("--problems", tmp_path / "problems")

    def list_problems():
        before = server.count("io", "rchar")
        page = server.problems.ListProblems(api.ListProblemsRequest(), timeout=PATIENCE)
        revisions = {problem.id: problem.revision for problem in page.problems}
        return revisions, server.count("io", "rchar") - before

    first, bytes_read = list_problems()
    assert bytes_read >= 4 * test_bytes
    second, bytes_read = list_problems()
    assert second == first and bytes_read < test_bytes

    write(tmp_path / "problems/sum-2", one_test())
    third, bytes_read = list_problems()
    assert [name for name in first if third[name] != first[name]] == ["sum-2"]
    assert bytes_read < test_bytes
