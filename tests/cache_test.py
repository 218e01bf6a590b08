"""A cache that vanishes or has no room costs time, and never a verdict."""

import shutil
import subprocess

import pytest
from packages import (
    CHECKER_IN_C,
    NEW,
    PAUSING_SUM,
    SUM_IN_C,
    kattis,
    one_test,
    pausing_compiler,
    write,
    zipped,
)

from harness import PREFIX, verdict, wait_until

CHECKED = kattis(NEW + "limits: {time_limit: 300}") | {"output_validator/check.c": CHECKER_IN_C}
WRONG = SUM_IN_C.replace("a + b", "a - b")


def delete_cache(server):
    shutil.rmtree(server.data / "cache")


def test_the_cache_may_be_deleted_between_submissions(serve_on_each, tmp_path):
    server = serve_on_each()
    server.upload("sum", zipped(tmp_path / "sum.zip", CHECKED))
    assert verdict(server.judge("sum", SUM_IN_C)) == "ACCEPTED"
    delete_cache(server)
    assert verdict(server.judge("sum", SUM_IN_C)) == "ACCEPTED"
    assert verdict(server.judge("sum", WRONG)) == "WRONG_ANSWER"


@pytest.mark.parametrize("source", [PAUSING_SUM, SUM_IN_C + "// PAUSE"], ids=["run", "compile"])
def test_the_cache_may_be_deleted_under_a_submission(serve_on_each, tmp_path, source):
    server = serve_on_each(*pausing_compiler(tmp_path / "languages"))
    server.upload("sum", zipped(tmp_path / "sum.zip", CHECKED))
    name = server.submit("sum", source).name
    wait_until(server.paused)
    delete_cache(server)
    record = server.finish(name)
    assert verdict(record) == "ACCEPTED", record.reason
    assert verdict(server.judge("sum", WRONG)) == "WRONG_ANSWER"


def test_a_nearly_full_disk_does_without_the_precompiled_header(serve, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    small_disk += ['mount -t tmpfs -o size=16m none "$0" && exec "$@"', data]
    if subprocess.run([*small_disk, "true"]).returncode != 0:
        pytest.skip("this host cannot mount a small disk in a user namespace")
    # The real header takes a compiler many seconds to make; only its size matters here.
    definition = (PREFIX / "share/assay/languages/c.textproto").read_text()
    definition += """precompiled { trigger: "stdlib.h"
      command: ["/bin/sh", "-ec", "head -c 32000000 /dev/zero >unused.h.gch"] }"""
    languages = "--languages", write(tmp_path / "languages", {"c.textproto": definition})
    server = serve(
        "--problems", write(tmp_path / "sum", one_test()), *languages, wrapper=small_disk
    )
    waiting = server.start_waiting(server.submit("sum", "#include <stdlib.h>\n" + SUM_IN_C).name)
    wait_until(lambda: waiting.done() or "judging_delayed" in server.log.read_text())
    assert "judging_delayed" not in server.log.read_text()
    assert verdict(waiting.result()) == "ACCEPTED"
