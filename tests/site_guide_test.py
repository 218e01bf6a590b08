"""The programs of docs/sites.md."""

import contextlib
import os
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from packages import definition

from harness import PREFIX, wait_until

SITE = Path("docs/examples/site").absolute()
NODE_MODULES = Path("../site_example_modules/package.json").resolve().with_name("node_modules")


@pytest.mark.parametrize("script", ["bridge.py", "bridge.js"])
def test_rows_get_their_results_also_after_a_restart_and_a_rejudge(script, serve, tmp_path):
    assert len((SITE / script).read_text().splitlines()) < 60
    file, printed = tmp_path / "site.db", tmp_path / "printed"
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript((SITE / "site.sql").read_text())
    server = serve()
    command = [sys.executable if script.endswith(".py") else "node", SITE / script]
    command += [server.address, file, PREFIX / "share/assay/proto"]
    environment = os.environ | {"NODE_PATH": str(NODE_MODULES)}

    def results(count):
        wait_until(lambda: bridge.poll() is not None or printed.read_text().count("\n") >= count)
        return printed.read_text().splitlines()

    with printed.open("w") as out, subprocess.Popen(command, stdout=out, env=environment) as bridge:
        try:
            assert sorted(results(2)) == [
                "student-1 VERDICT_ACCEPTED",
                "student-2 VERDICT_WRONG_ANSWER",
            ]
            server.stop()
            server = serve("--listen", server.address)
            list(
                server.call("Rejudge", filter={"contestant": "student-2"}, definition=definition())
            )
            assert results(3)[2:] == ["student-2 VERDICT_ACCEPTED"]
        finally:
            bridge.terminate()
    with contextlib.closing(sqlite3.connect(file)) as database:
        refused, *judged = database.execute("SELECT result FROM submissions ORDER BY id")
    assert "unknown language" in refused[0] and judged == [("VERDICT_ACCEPTED",)] * 2
    assert len(server.records()) == 2
