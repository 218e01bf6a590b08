"""Calibration, scaled times, the timed core, and tests that run side by side."""

import os

import pytest
from cluster import sql
from packages import NEW, PAUSING_SUM, SUM_IN_C, kattis, write

from assay.v1.problem_definition_pb2 import ProblemDefinition
from harness import verdict, wait_until

QUICKLY = "--seconds", "0.2"
needs_two_slots = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it has one CPU")


def burning(seconds):
    """Takes that much CPU time on any host."""
    burn = f"while (clock() < {seconds} * CLOCKS_PER_SEC); long a"
    return "#include <time.h>\n" + SUM_IN_C.replace("long a", burn)


def sums(*answers, milliseconds=20_000):
    """Test N asks for N + 0."""
    definition = ProblemDefinition(limits={"memory_bytes": 64 << 20})
    definition.limits.cpu_time.FromMilliseconds(milliseconds)
    for number, answer in enumerate(answers):
        definition.tests.add(input=b"%d 0\n" % number, answer=b"%d\n" % answer)
    return definition


def seconds(duration):
    return duration.ToNanoseconds() / 1e9


def test_the_first_calibration_sets_the_speed_that_limits_are_for(assay):
    first = assay.json("calibrate", *QUICKLY)
    assert (first["limitsSpeed"], first["timeFactor"]) == (first["speed"], 1)
    assert min(first["quiet"].values()) > 0
    assert assay.json("calibrate", *QUICKLY)["timeFactor"] == 1
    said = assay("calibrate", *QUICKLY, "--limits-speed", "100")
    assert "fit for a contest" in said
    assert "divided by 4.00" in said
    assert "as far as scaling goes" in said
    guards = assay.json("languages")["guards"]
    assert "calibrated; times are divided by 4.00" in [guard["detail"] for guard in guards]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--seconds", "0"), "from 0.1"),
        (("--limits-speed", "nan"), "from 0.01"),
        (("--slots", "0"), "without slots"),
        (("--server", "127.0.0.1:1"), "not through --server"),
    ],
)
def test_a_bad_calibration_is_refused(assay, flags, cause):
    assay("calibrate", *flags, status=2)
    assert cause in assay.stderr


def test_a_running_judge_takes_up_limits_for_a_faster_machine(assay, serve_on_each):
    server = serve_on_each()
    problem = sums(0, milliseconds=100)
    before = server.judge("", burning(0.34), definition=problem)
    assert verdict(before) == "TIME_LIMIT_EXCEEDED"
    assay("calibrate", *server.database, *QUICKLY, "--limits-speed", "100")

    wait_until(lambda: server.judge("", SUM_IN_C, definition=problem).program.time_factor == 4)
    after = server.judge("", burning(0.34), definition=problem)
    assert verdict(after) == "ACCEPTED"
    assert seconds(after.program.cpu_time) >= 0.34
    assert seconds(after.program.scaled_cpu_time) == pytest.approx(
        seconds(after.program.cpu_time) / 4
    )

    timings = server.call("ListTimings")
    (in_c,) = timings.timings[0].languages
    assert (in_c.contestant_time.max, in_c.scaled_time.max) == (
        after.program.cpu_time,
        after.program.scaled_cpu_time,
    )
    assert [
        listed.name for listed in timings.timings[0].near_limit if not listed.time_uncertain
    ] == [after.name]
    assert [(host.host, host.time_factor) for host in timings.hosts] == [(after.program.host, 4)]
    assay("timings", *server.database, "--html", "page.html")
    for shown in assay("timings", *server.database), (assay.folder / "page.html").read_text():
        assert after.name in shown
        assert "4.00" in shown
    server.call("DeleteSubmissions", names=[after.name])
    assert after.name not in assay("timings", *server.database)


def test_scaling_can_be_turned_off(assay):
    assay("calibrate", *QUICKLY, "--limits-speed", "100")
    write(assay.folder / "sum", {"1.in": "1 2\n", "1.out": "3\n"})
    judge = "judge", "sum", assay.file("a.c", burning(0.2)), "--time-limit", "0.1"
    assert "counts as" in assay(*judge)
    program = assay.json(*judge, "--no-time-scaling", status=1)["program"]
    assert (program["scaledCpuTime"], program["timeFactor"]) == (program["cpuTime"], 1)


def test_a_derived_limit_holds_for_every_worker(cluster, tmp_path):
    write(tmp_path / "problems/sum", kattis(NEW))
    server = cluster.server("--problems", tmp_path / "problems")
    assert server.problem("sum").limits.cpu_time.seconds == 1
    sql(cluster.url, "UPDATE derived_limits SET cpu_ns = 7000000000")  # As on a slower host.
    cluster.worker()
    assert server.judge("sum", SUM_IN_C).program.limits.cpu_time.seconds == 7
    assert server.problem("sum").limits.cpu_time.seconds == 7


def test_copying_keeps_calibrations_and_derived_limits(assay, cluster):
    stored = assay.json("calibrate", *QUICKLY, "--limits-speed", "2")
    assay("verify", write(assay.folder / "sum", kattis(NEW)))
    assay("copy", "--data", "data", "--database", cluster.url)
    assert assay.json("timings", "--database", cluster.url)["hosts"] == [stored]
    assert sql(cluster.url, "SELECT count(*) FROM derived_limits") == "1"


def test_a_program_has_fixed_addresses_and_no_huge_pages(server):
    source = """#include <stdio.h>
#include <stdlib.h>
int main() {
  char line[200];
  fprintf(stderr, "%p %p %p %p\\n", line, main, malloc(1), malloc(1 << 20));
  for (FILE* status = fopen("/proc/self/status", "r"); fgets(line, 200, status);) {
    if (line[0] == 'T' && line[1] == 'H') fputs(line, stderr);
  }
}"""
    records = [server.judge("", source, definition=sums(0)) for _ in range(2)]
    first, second = (record.program.tests[0].execution.stderr for record in records)
    assert first == second
    assert first.split()[-2:] == ["THP_enabled:", "0"]


@needs_two_slots
def test_programs_that_run_at_once_have_a_cpu_each(serve):
    server = serve("--slots", "2")

    def cpus_of_both():
        name = server.submit("", PAUSING_SUM, definition=sums(0, 1)).name
        wait_until(lambda: len(server.paused()) == 2)
        cpus = [os.sched_getaffinity(pid) for pid in server.paused()]
        server.finish(name)
        # Other judges on this machine may have claimed them for now.
        return cpus if all(len(own) == 1 for own in cpus) else None

    first, second = wait_until(cpus_of_both)
    assert first != second


@needs_two_slots
def test_tests_run_side_by_side_and_give_way_to_another_submission(serve):
    server = serve("--slots", "2")
    first = server.submit("", PAUSING_SUM, definition=sums(0, 1, 2))
    wait_until(lambda: len(server.paused()) == 2)
    both = server.paused()
    assert verdict(server.judge("", SUM_IN_C, definition=sums(0))) == "ACCEPTED"
    assert len(set(both) & set(server.paused())) == 1
    tests = server.finish(first.name).program.tests
    assert [verdict(test) for test in tests] == ["ACCEPTED"] * 3


@needs_two_slots
@pytest.mark.parametrize("run_all_tests", [False, True])
def test_side_by_side_gives_the_record_of_running_in_order(serve, run_all_tests):
    def without_measurements(slots):
        server = serve("--slots", slots)
        record = server.judge("", SUM_IN_C, definition=problem, run_all_tests=run_all_tests)
        server.stop()
        tests = [(test.name, test.verdict, test.reason) for test in record.program.tests]
        return record.verdict, record.reason, tests

    problem = sums(*range(7), 0, 8, 0, *range(10, 20))
    in_order = without_measurements("1")
    assert len(in_order[2]) == (20 if run_all_tests else 8)
    assert without_measurements("2") == in_order
