"""The order of jobs, and the revision that each is judged on."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster import sql
from packages import NEW, PAUSING_SUM, SUM_IN_C, cases, one_test, write

from assay.v1 import judge_service_pb2 as api
from harness import PATIENCE, proc_field, program, verdict, wait_until


def rejudge(server, problem, **fields):
    request = api.RejudgeRequest(problem=problem, **fields)
    return list(server.judging.Rejudge(request, timeout=PATIENCE))


def test_one_callers_runs_take_turns_with_anothers_submission(serve_on_each, tmp_path):
    tokens = "kim submit secret-token-of-kim\nlee submit secret-token-of-lee\n"
    write(tmp_path, {"tokens": tokens})
    patient = write(tmp_path / "patient", one_test(seconds=300))
    server = serve_on_each("--problems", patient, "--tokens", tmp_path / "tokens")
    kim, lee = ([("authorization", f"Bearer secret-token-of-{name}")] for name in ("kim", "lee"))

    run = api.RunProgramRequest(problem="patient", program=program(PAUSING_SUM), input=b"40 2")
    runs = [server.judging.RunProgram.future(run, metadata=kim) for _ in range(16)]
    wait_until(server.paused)
    named = "#include <sys/prctl.h>\n" + PAUSING_SUM.replace(
        "signal(", 'prctl(PR_SET_NAME, "lee"); signal('
    )
    request = api.CreateSubmissionRequest(problem="patient", program=program(named))
    name = server.judging.CreateSubmission(request, metadata=lee).name

    # Each program pauses until it has been noted, so this is the order in which they ran.
    started = {}
    for _ in range(17):
        (pid,) = wait_until(lambda: set(server.paused()) - started.keys())
        started[pid] = proc_field(pid, "status", "Name")
        os.kill(pid, signal.SIGUSR1)
    assert list(started.values()).index("lee") <= 3
    assert {run.result().output for run in runs} == {b"42\n"}
    record = server.judging.WaitSubmission(api.WaitSubmissionRequest(name=name), metadata=lee)
    assert verdict(record) == "ACCEPTED"


def test_rejudging_restarts_what_is_unfinished(serve_on_each, tmp_path):
    folder = write(tmp_path / "sum", one_test(answer="4\n", seconds=300))
    server = serve_on_each("--problems", folder)
    names = [server.submit("sum", PAUSING_SUM).name for _ in range(3)]
    wait_until(server.paused)
    write(folder, one_test(answer="3\n", seconds=301))
    current = server.problem("sum").revision

    def have_moved():
        return all(server.get(name).problem_revision == current for name in names)

    with ThreadPoolExecutor() as pool:
        rejudging = pool.submit(rejudge, server, "sum")
        wait_until(lambda: rejudging.done() or have_moved())
        server.resume_until(rejudging.done)
    records = [server.finish(name) for name in names]
    assert {(verdict(r), r.problem_revision) for r in records} == {("ACCEPTED", current)}
    reported = {
        news.before.name: (verdict(news.after), news.changed) for news in rejudging.result()
    }
    assert reported == dict.fromkeys(names, ("ACCEPTED", False))


def test_a_result_has_changed_if_only_its_groups_have(serve_on_each, tmp_path):
    def package(first, second):
        return cases(a__1=("1 1\n", first), b__1=("2 2\n", second)) | {
            "problem.yaml": NEW + "type: scoring\nlimits: {time_limit: 2}",
            "data/secret/a/test_group.yaml": "max_score: 50",
            "data/secret/b/test_group.yaml": "max_score: 50",
        }

    folder = write(tmp_path / "halves", package("2\n", "999\n"))
    server = serve_on_each("--problems", folder)
    assert server.judge("halves", SUM_IN_C).score == 50
    write(folder, package("999\n", "4\n"))
    (news,) = rejudge(server, "halves")
    assert (news.after.verdict, news.after.score) == (news.before.verdict, 50)
    assert news.changed
    (news,) = rejudge(server, "halves", include_current=True)
    assert not news.changed


@pytest.mark.parametrize("change", ["deleted", "edited"])
def test_a_queued_job_keeps_the_revision_it_was_submitted_to(serve_on_each, tmp_path, change):
    write(tmp_path / "problems/patient", one_test(seconds=300))
    folder = write(tmp_path / "problems/sum", one_test())
    server = serve_on_each("--problems", tmp_path / "problems")
    blockers = [server.submit("patient", PAUSING_SUM).name for _ in range(2)]
    wait_until(server.paused)
    queued = server.submit("sum", SUM_IN_C)
    if change == "deleted":
        shutil.rmtree(folder)
    else:
        write(folder, one_test(answer="999\n"))
    record = server.finish(queued.name)
    assert (verdict(record), record.problem_revision) == ("ACCEPTED", queued.problem_revision)
    assert {verdict(server.finish(name)) for name in blockers} == {"ACCEPTED"}


def test_progress_is_stored_less_often_as_it_grows(cluster, tmp_path):
    """Each report has all results so far, so a fixed interval makes the cost quadratic."""
    # Identical tests run once, and so give many results at once. A few slow ones follow.
    tests = {f"a{number:04}": ("1 2\n", "3\n") for number in range(4000)}
    tests |= {f"b{number:02}": (f"{number} 0\n", f"{number}\n") for number in range(30)}
    folder = write(tmp_path / "many", one_test(seconds=10) | cases(**tests))
    server = cluster.server("--problems", folder, "--only-languages", "c", slots=1)
    sql(
        cluster.url,
        """CREATE TABLE reports (bytes BIGINT, time TIMESTAMPTZ DEFAULT clock_timestamp());
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN INSERT INTO reports VALUES (length(NEW.record)); RETURN NEW; END';
        CREATE TRIGGER note AFTER INSERT OR UPDATE ON details
          FOR EACH ROW EXECUTE FUNCTION note()""",
    )
    slow = "#include <unistd.h>\n" + SUM_IN_C.replace("long a", "usleep(100000); long a")
    *events, last = server.watch(server.submit("many", slow).name)
    assert verdict(last.submission) == "ACCEPTED"
    assert [e.test for e in events if e.HasField("test")] == list(last.submission.program.tests)
    large = "FROM reports WHERE bytes > (SELECT max(bytes) * 0.9 FROM reports)"
    row = sql(cluster.url, f"SELECT count(*), extract(epoch FROM max(time) - min(time)) {large}")
    count, seconds = map(float, row.split("|"))
    assert 1 <= count <= 3 + seconds, "a slow host only makes them rarer"
