"""Two servers, three workers and a reader of the changes, while processes are killed and paused and
PostgreSQL restarts.

$ASSAY_CHAOS_SUBMISSIONS makes it longer.
"""

import collections
import contextlib
import json
import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from cluster import sql
from packages import SUM_IN_C, definition, kattis, write

from harness import PATIENCE, kind, verdict

COUNT = int(os.environ.get("ASSAY_CHAOS_SUBMISSIONS", "150"))
LEASE = "--lease-seconds", "2"
# Each takes long enough to be caught at work.
PROGRAMS = {
    name: "#include <unistd.h>\n" + SUM_IN_C.replace("printf(", f"usleep(50000); {mistake} printf(")
    for name, mistake in {
        "ACCEPTED": "",
        "WRONG_ANSWER": "a += a == 5;",
        "RUNTIME_ERROR": "if (a == 5) return 1;",
        "COMPILE_ERROR": "?",
    }.items()
}


def see_through(servers, number, source):
    """What a judge system does: after an outage, it asks another server the same again."""
    deadline = time.monotonic() + PATIENCE
    for tries in range(number, number + 10_000):
        try:
            server = servers[tries % 2]
            labels = {"request_id": str(number), "contestant": f"team-{number % 10}"}
            if number % 3 == 0:
                name = server.submit("sum", source, **labels).name
            else:  # Several send each definition, and new ones keep coming.
                test = {"input": b"5 %d" % (number // 10), "answer": b"%d" % (5 + number // 10)}
                name = server.submit("", source, definition=definition(tests=[test]), **labels).name
            return servers[number % 2].wait(name)
        except grpc.RpcError as error:
            if error.code().name != "UNAVAILABLE" or time.monotonic() > deadline:
                raise
            time.sleep(0.1)
    raise AssertionError("the database never came back")


def follow(servers, seen, is_over):
    """What a judge system does too: it goes on from its cursor, at whichever server answers."""
    cursor = ""
    for tries in range(100_000):
        if is_over():
            return
        try:
            stream = servers[tries % 2].call("WatchChanges", cursor=cursor, until_now=tries % 5 > 0)
            for count, change in enumerate(stream):
                cursor = change.cursor
                seen += [change] if kind(change) != "CHECKPOINT" else []
                if count == 40 or is_over():
                    stream.cancel()
                    break
        except grpc.RpcError as error:
            assert error.code().name in ("UNAVAILABLE", "DEADLINE_EXCEEDED"), error
        time.sleep(0.05)


def test_every_submission_gets_its_verdict_once(cluster, postgres, tmp_path):
    problem = write(tmp_path / "sum", kattis())
    servers = [cluster.server("--problems", problem, *LEASE) for _ in range(2)]
    workers = [cluster.worker(*LEASE) for _ in range(3)]
    chance = random.Random(1)

    def kill():
        victim = workers.pop(chance.randrange(3))
        victim.kill()
        workers.append(cluster.worker(*LEASE, data=victim.data))

    def pause():
        victim = chance.choice(workers).process
        victim.send_signal(signal.SIGSTOP)
        time.sleep(3.5)
        victim.send_signal(signal.SIGCONT)

    def kill_server():
        index = chance.randrange(2)
        victim = servers[index]
        victim.kill()
        servers[index] = cluster.server("--problems", problem, *LEASE)

    def restart():
        postgres.stop(chance.choice(["fast", "immediate"]))
        postgres.start()

    expected = chance.choices(list(PROGRAMS), k=COUNT)
    troubles = [kill, pause, restart, kill_server] * max(2, COUNT // 150)
    seen = []
    over = threading.Event()

    def finished():
        return [change.submission for change in seen if kind(change) == "FINISHED"]

    with ThreadPoolExecutor(33) as pool, contextlib.ExitStack() as at_end:
        at_end.callback(over.set)
        reader = pool.submit(
            follow, servers, seen, lambda: over.is_set() or len(finished()) == COUNT
        )
        results = []
        for trouble in troubles:
            # Each comes amid a share of the work of its own, however fast the machine is.
            share = range(len(results), min(COUNT, len(results) + -(-COUNT // len(troubles))))
            results += [pool.submit(see_through, servers, n, PROGRAMS[expected[n]]) for n in share]
            results[share[2]].result()
            trouble()
            results[share[len(share) // 2]].result()
        records = [result.result() for result in results]
        reader.result(PATIENCE)

    assert seen == servers[0].changes()
    assert {r.name: verdict(r) for r in finished()} == {r.name: verdict(r) for r in records}

    assert list(map(verdict, records)) == expected
    assert [servers[0].get(record.name) for record in records] == records
    assert len({record.name for record in records}) == len(servers[1].records()) == COUNT
    assert sql(cluster.url, "SELECT count(*) FROM jobs") == "0"
    lines = (json.loads(line) for m in cluster.members for line in m.log.read_text().splitlines())
    judged = collections.Counter(line["submission"] for line in lines if line["event"] == "judged")
    assert max(judged.values()) == 1
    attempts = collections.Counter(record.program.attempt for record in records)
    assert max(attempts) > 1, "no trouble caught a job at work"
    print(f"{COUNT} submissions, {len(troubles)} troubles; by attempts: {sorted(attempts.items())}")
