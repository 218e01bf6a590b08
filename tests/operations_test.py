"""Metrics, reports, exports, retention and backups."""

import collections
import csv
import html.parser
import io
import json
import threading
import urllib.request

from packages import SUM, SUM_IN_C, kattis, one_test, write, zipped

from harness import PREFIX, SOLUTIONS, TESTDATA, fails_with, grade_request, wait_until

RIGHT = (SOLUTIONS / "boj-2480/accepted/plain.c").read_text()
SLEEPER = "#include <unistd.h>\nint main() { sleep(1000); }"


def scrape(daemon):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    lines = opener.open(daemon.metrics_url).read().decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


def test_metrics_follow_what_happens(serve, tmp_path):
    patient = write(tmp_path / "patient", one_test(seconds=300))
    problems = "--problems", patient, "--problems", TESTDATA / "plugins"
    server = serve("--metrics", "127.0.0.1:0", "--slots", "1", *problems)
    server.batch([grade_request(), grade_request(), grade_request(output=b"1")])
    server.judge("boj-2480", RIGHT)
    with fails_with("INTERNAL"):
        server.grade("moody", b"crash")
    for _ in range(5):
        server.submit("patient", SLEEPER)

    expected = {
        'assay_verdicts_total{verdict="accepted",work="output"}': 2,
        'assay_verdicts_total{verdict="wrong_answer",work="output"}': 1,
        'assay_verdicts_total{verdict="accepted",work="program"}': 1,
        'assay_judge_failures_total{where="output"}': 1,
        'assay_calls_total{code="INTERNAL",method="GradeOutput"}': 1,
        'assay_call_seconds_count{method="CreateSubmission"}': 6,
        'assay_queue_wait_seconds_count{priority="live"}': 3,
        'assay_queue_jobs{language="c",priority="live",state="running"}': 2,
        "assay_queue_depth": 3,
        "assay_slots": 1,
        "assay_slots_busy": 1,
        "assay_database_up": 1,
    }
    wait_until(lambda: expected.items() <= scrape(server).items())
    assert 0 < scrape(server)["assay_queue_oldest_seconds"] < 600


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = collections.defaultdict(list)
        self.text = ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag].append(dict(attributes))

    def handle_data(self, text):
        self.text += text + "|"


def test_the_timings_page_stands_alone_and_has_each_language(assay, tmp_path):
    assay("timings", "--html", "page.html")
    assert "No times" in (tmp_path / "page.html").read_text()

    package = write(tmp_path / "boj-1000", kattis())
    python = (PREFIX / "share/assay/languages/python.textproto").read_text()
    odd = "--languages", write(tmp_path / "languages", {"<img>.textproto": python})
    assay("judge", package, assay.file("sum.py", SUM), "--language", "python")
    assay("judge", package, "sum.py", "--language", "<img>", *odd)
    assay("judge", "boj-2480", assay.file("right.c", RIGHT))
    assay("timings", "--html", "page.html")

    page = Page((tmp_path / "page.html").read_text())
    assert not {"script", "link", "img", "a", "iframe"} & page.tags.keys()
    assert "|<img>|1|" in page.text and "|reference|1|" in page.text
    assert "|8 s|" in page.text, "Python's allowance"
    lines = collections.defaultdict(list)
    for line in page.tags["line"]:
        lines[line["class"]].append(float(line["x1"].rstrip("%")))
    assert len(lines["limit"]) == 3 and lines["reference"][0] < lines["limit"][2] < 100
    assert all(0 < float(bar["x"].rstrip("%")) < 100 for bar in page.tags["rect"])


def test_exports_have_every_record_and_keep_text_as_text(server, assay):
    labels = ["=cmd()", " -1", 'a,"b"', "two\nlines", "김\x1b[2J"]
    server.batch(grade_request(contestant=label) for label in labels)
    server.batch([grade_request(output=b"7")] * 1200)

    rows = list(csv.DictReader(io.StringIO(assay("export"), newline="")))
    assert [row["name"] for row in rows] == [record.name for record in server.records()]
    shown = [row["contestant"] for row in reversed(rows[-5:])]
    assert shown == ["'=cmd()", "' -1", 'a,"b"', "two\\nlines", "김\\x1b[2J"]
    assert rows[0]["reason"] == server.get(rows[0]["name"]).reason

    lines = assay("export", "--format", "jsonl", "--full", "--verdict", "accepted").splitlines()
    records = [json.loads(line) for line in reversed(lines)]
    assert [record["contestant"] for record in records] == labels
    assert records[0]["payload"]["output"]["output"]


def test_old_payloads_go_and_their_records_stay(serve, assay):
    assay("prune", "--keep-days", "1", status=2)
    assert "has no records" in assay.stderr
    assay("judge", "boj-2480", assay.file("right.c", RIGHT))
    assert "deleted 0 payloads" in assay("prune", "--keep-days", "1")
    assert "deleted 1 payload " in assay("prune", "--keep-days", "0")
    record = assay.json("submissions", "1")
    assert record["payloadPruned"] and record["program"]["tests"] and "payload" not in record
    assert "deleted for its age" in assay("rejudge", "boj-2480", "--all", status=3)
    assert assay.json("submissions", "1") == record

    server = serve("--keep-days", "0")
    name = server.grade().name
    wait_until(lambda: server.get(name, view="SUBMISSION_VIEW_FULL").payload_pruned)


def test_a_backup_under_load_is_a_whole_data_folder(server, assay, tmp_path):
    assay("upload", zipped(tmp_path / "sum.zip", kattis()))
    large = assay.file("large", "1300" + " " * (4 << 20))
    assay("grade", "boj-2480", "-", large, "--contestant", "large", stdin=b"3 3 6")
    done = threading.Event()

    def load():
        while not done.is_set():
            server.batch([grade_request()] * 10)

    thread = threading.Thread(target=load)
    thread.start()
    before = len(wait_until(lambda: server.records()[20:]))
    assay("backup", "copy")
    done.set()
    thread.join()

    copy = "--data", "copy"
    count = len(assay("export", "--full", *copy).splitlines())
    assert count > before and count % 10 == 1, "whole batches only"
    assay("judge", "sum", assay.file("sum.c", SUM_IN_C), *copy)
    assert "0 changed, 0 failed" in assay("rejudge", "boj-2480", "--all", *copy)
    assay("backup", "copy", status=2)
    assert "exists already" in assay.stderr


def test_a_full_export_goes_on_where_a_reply_is_full(assay, server):
    names = [server.grade(output=b"1" * (33 << 20)).name for _ in range(3)]
    lines = assay("export", "--full", "--server", server.address).splitlines()
    assert [json.loads(line)["name"] for line in lines] == names[::-1]
    assert all(len(line) > 33 << 20 for line in lines)
