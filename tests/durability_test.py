"""Records survive what happens to servers and disks."""

import contextlib
import itertools
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

from assay.v1.grader_service_pb2 import CreateUploadRequest
from harness import fails_with, wait_until


def assert_intact(data):
    with contextlib.closing(sqlite3.connect(data / "records.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_kill_9_under_load_loses_nothing_and_retries_add_nothing(serve, tmp_path):
    ids = map(str, itertools.count())
    sent, acknowledged = [], {}

    def call(server):
        with contextlib.suppress(grpc.RpcError):
            for request_id in ids:
                sent.append(request_id)
                acknowledged[request_id] = server.grade(request_id=request_id)

    for goal in (300, 600, 900):
        server = serve()
        with ThreadPoolExecutor(16) as pool:
            for _ in range(16):
                pool.submit(call, server)
            wait_until(lambda goal=goal: len(acknowledged) >= goal)
            server.kill()

    server = serve()
    assert len(sent) > len(acknowledged)
    for submission in acknowledged.values():
        assert server.get(submission.name) == submission
    for request_id in sent:
        retried = server.grade(request_id=request_id)
        assert retried == acknowledged.get(request_id, retried)
    assert sorted(record.request_id for record in server.records()) == sorted(sent)
    assert_intact(tmp_path / "data")


def test_processes_share_a_data_folder(serve, assay):
    assay.file("in", "3 3 6")
    with ThreadPoolExecutor(8) as pool:
        commands = [
            pool.submit(assay, "grade", "boj-2480", "in", "-", stdin=b"1300") for _ in "1234"
        ]
        servers = [serve(), serve()]
        calls = [
            pool.submit(server.grade, request_id=str(i)) for i in range(200) for server in servers
        ]
    assert all(command.result().startswith("accepted") for command in commands)
    assert len({call.result().name for call in calls}) == 200
    assert len(servers[0].records()) == 204


def test_a_full_disk_gives_an_error_and_no_damage(serve, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    small_disk += ['mount -t tmpfs -o size=8m none "$0" && exec "$@"', data]
    if subprocess.run([*small_disk, "true"]).returncode != 0:
        pytest.skip("this host cannot mount a small disk in a user namespace")
    server = serve(wrapper=small_disk)
    disk = Path(f"/proc/{server.process.pid}/root{data}")
    (disk / "ballast").write_bytes(bytes(6 << 20))

    kept = []
    with fails_with("RESOURCE_EXHAUSTED", "the disk is full"):
        for _ in range(100):
            kept.append(server.grade(output=bytes(100_000)))
    with fails_with("RESOURCE_EXHAUSTED", "No space left"):
        server.grader.CreateUpload(iter([CreateUploadRequest(chunk=bytes(3 << 20))]))
    assert kept and server.records() == kept[::-1]

    (disk / "ballast").unlink()
    kept.append(server.grade(output=bytes(100_000)))
    assert server.records() == kept[::-1]
    for name in ("records.db", "records.db-wal"):
        (tmp_path / name).write_bytes((disk / name).read_bytes())
    assert_intact(tmp_path)


def test_a_damaged_database_is_named_and_left_alone(assay):
    (assay.folder / "data").mkdir()
    assay.file("data/records.db", "not a database" * 100)
    assay("submissions", status=3)
    assert "records.db: file is not a database" in assay.stderr
    assert (assay.folder / "data/records.db").read_text() == "not a database" * 100
