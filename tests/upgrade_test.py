"""Records that earlier builds stored: a dump of each schema version, with what it must export."""

import contextlib
import json
import sqlite3

import pytest
from cluster import sql

from harness import TESTDATA, verdict

RECORDS = TESTDATA / "records"
DUMPS = sorted(path.name for path in RECORDS.glob("*.sql"))


def sqlite_at(folder):
    folder.mkdir(exist_ok=True)
    return contextlib.closing(sqlite3.connect(folder / "records.db"))


def test_every_version_has_its_dumps(assay):
    assay("submissions")
    with sqlite_at(assay.folder / "data") as database:
        (current,) = database.execute("PRAGMA user_version").fetchone()
    sqlite = {f"sqlite-{version}.sql" for version in range(1, current + 1)}
    assert set(DUMPS) == sqlite | {f"postgres-{version}.sql" for version in range(3, current + 1)}


@pytest.mark.parametrize("dump", DUMPS)
def test_it_opens_whole_and_its_queue_goes_on(dump, assay, serve, cluster):
    flags = ()
    if dump.startswith("postgres"):
        sql(cluster.url, (RECORDS / dump).read_text())
        flags = "--database", cluster.url, "--only-languages", "c"
    else:
        with sqlite_at(assay.folder / "data") as database:
            database.executescript((RECORDS / dump).read_text())

    expected = list(
        map(json.loads, (RECORDS / dump).with_suffix(".jsonl").read_text().splitlines())
    )
    assert list(map(json.loads, assay("export", "--full", *flags[:2]).splitlines())) == expected
    server = serve(*flags)
    for record in expected:
        if record["state"] == "STATE_QUEUED":
            assert verdict(server.wait(record["name"])) == "ACCEPTED"
    assert server.grade().name == f"submissions/{len(expected) + 1}"
