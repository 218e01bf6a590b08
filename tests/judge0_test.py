"""Judge0's routes and fields. Each test names the rows of docs/judge0.md that it covers."""

import base64
import io
import re
import subprocess
import uuid
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from http_client import BASH, CPP, EXECUTABLE, HTTP, JAVA, MULTI_FILE, PYTHON, TEXT, C, Http, b64

from harness import Server, fails_with, verdict, wait_until

COVERED = set()
DEFAULT_FIELDS = "stdout time memory stderr token compile_output message status"
CONVERSION = "cannot be converted to UTF-8, use base64_encoded=true query parameter"


def covers(*rows):
    COVERED.update(rows)
    return lambda test: test


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("judge0")
    server = Server(folder / "data", folder / "log", *HTTP)
    yield Http(server)
    server.stop()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return b64(archive.getvalue())


def errors(api, **fields):
    body = {"source_code": "print(1)", "language_id": PYTHON} | fields
    return api("POST /submissions", body).expect(422)


def ended(api, token, **query):
    def get():
        found = api(f"GET /submissions/{token}", **query).expect(200)
        return found["status"]["id"] > 2 and found

    return wait_until(get)


def ending(result):
    return result["status_id"], result["exit_code"], result["exit_signal"], result["message"]


def test_every_row_of_the_manual_has_a_test(api):
    rows = re.findall(r"^\| (`.*?) \|", Path("docs/judge0.md").read_text(), re.MULTILINE)
    named = {name for row in rows for name in re.findall("`(.*?)`", row)}
    assert named == COVERED
    assert set(api.run("print(1)")) <= named


@covers("POST /submissions", "GET /submissions/TOKEN", "token", "fields")
def test_a_submission_is_created_and_polled(api):
    created = api("POST /submissions/", {"source_code": "print(6 * 7)", "language_id": PYTHON})
    assert list(created.expect(201)) == ["token"]
    token = created.json["token"]
    assert uuid.UUID(token).version == 4 and str(uuid.UUID(token)) == token
    result = ended(api, token)
    assert list(result) == DEFAULT_FIELDS.split()
    assert result["stdout"] == "42\n" and result["token"] == token
    path = f"GET /submissions/{token}"
    assert api(path, fields="status_id,stdout").json == {"stdout": "42\n", "status_id": 3}
    assert api(path, fields="a,time,b").expect(400) == {"error": "invalid fields: [a, b]"}
    assert "4096" in api(path, fields="time," * 1000).expect(400)["error"]
    for unknown in uuid.uuid4(), "1", "%00", "%ff":
        assert api(f"GET /submissions/{unknown}").expect(404)["error"] == "Not Found"


@covers("wait", "created_at", "finished_at", "time", "wall_time", "memory", "language", "status")
@covers("status_id", "stdout", "stderr", "cpu_extra_time")
def test_every_field_has_judge0s_type_and_default(api):
    result = api.run("print(1)")
    for name in "created_at", "finished_at":
        text = result.pop(name)
        assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d{3}Z", text)
        assert abs((datetime.fromisoformat(text) - datetime.now(UTC)).total_seconds()) < 600
    for name in "time", "wall_time":
        assert re.fullmatch(r"\d+\.\d{1,3}", result.pop(name))
    assert 1000 < result.pop("memory") < 128000
    assert re.fullmatch(r"Python \(3\.\d+\.\d+\)", result["language"].pop("name"))
    del result["token"]
    nulls = "stdin expected_output stderr compile_output exit_signal message compiler_options "
    nulls += "command_line_arguments callback_url additional_files"
    assert result == dict.fromkeys(nulls.split()) | {
        "source_code": "print(1)",
        "language_id": PYTHON,
        "language": {"id": PYTHON},
        "stdout": "1\n",
        "status_id": 3,
        "status": {"id": 3, "description": "Accepted"},
        "exit_code": 0,
        "number_of_runs": 1,
        "cpu_time_limit": "5.0",
        "cpu_extra_time": "1.0",
        "wall_time_limit": "10.0",
        "memory_limit": 128000,
        "stack_limit": 64000,
        "max_processes_and_or_threads": 60,
        "max_file_size": 1024,
        "enable_per_process_and_thread_time_limit": False,
        "enable_per_process_and_thread_memory_limit": False,
        "redirect_stderr_to_stdout": False,
        "enable_network": False,
    }
    assert api.run("pass", cpu_extra_time=0.5)["cpu_extra_time"] == "0.5"


@covers("stderr")
def test_a_long_stderr_keeps_its_ends_and_stays_text(api):
    text = api.run("import sys; sys.stderr.write('a' + '€' * 100000 + 'z')")["stderr"]
    assert re.fullmatch("a€{10000,}\n…\n€{10000,}z", text)


@covers("base64_encoded", "stdin")
def test_bytes_pass_unchanged_in_base64(api):
    data = b"\xef\xbb\xbf a\r\n\xc2\xa0" + bytes(range(256))
    source = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read()); sys.exit(3)"
    body = {"source_code": b64(source), "language_id": PYTHON}
    body["stdin"] = base64.encodebytes(data).decode()
    result = api("POST /submissions", body, base64_encoded="true", wait="true", fields="*").json
    assert base64.b64decode(result["stdout"]) == data and result["stdin"] == result["stdout"]
    assert re.fullmatch(r"(.{60}\n)+.{1,60}\n", result["stdout"])
    assert base64.b64decode(result["message"]) == b"Exited with error status 3"

    refusal = {"error": f"some attributes for this submission {CONVERSION}"}
    assert api(f"GET /submissions/{result['token']}").expect(400) == refusal
    assert api("GET /submissions/batch", tokens=result["token"]).expect(400) == {
        "error": f"some attributes for one or more submissions {CONVERSION}"
    }
    waited = api.run(r"import os; os.write(1, b'\xff')")
    assert waited == refusal | {"token": waited["token"]}
    assert api.run("print('é€')")["stdout"] == "é€\n"
    assert api("POST /submissions", body | {"stdin": "a b!"}, base64_encoded="true").expect(
        422
    ) == {"stdin": ["is not valid Base64"]}


@covers("POST /submissions")
def test_forms_and_the_query_give_fields_too(api):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    body = b"source_code=print(input()+%2B+'!')&language_id=71&stdin=no&wait=true"
    assert api("POST /submissions", body, form, stdin="a b").expect(201)["stdout"] == "a b!\n"
    body = b'{"source_code": "7%", "language_id": "43", "cpu_time_limit": "1", "stack_limit": ""}'
    assert api("POST /submissions", body, form, wait="true").expect(201)["stdout"] == "7%"
    multipart = {"Content-Type": "multipart/form-data; boundary=x"}
    assert "multipart" in api("POST /submissions", b"--x--", multipart).expect(400)["error"]


@covers("expected_output")
@pytest.mark.parametrize(
    ("output", "expected", "status"),
    [
        ("a \t\r\nb\n\n\n", "a\nb", 3),
        ("a\0\n", "a \r\n", 3),
        ("", "", 3),
        ("", " \n", 3),
        ("a", "", 4),
        (" a", "a", 4),
        ("\na", "a", 4),
        ("a\n\nb", "a\nb", 4),
        ("a  b", "a b", 4),
        ("a\rb", "a\nb", 4),
        ("a", "\ufeffa", 4),
        ("A", "a", 4),
        ("7\n", 7, 3),
    ],
)
def test_judge0s_rule_for_the_expected_output(api, output, expected, status):
    result = api.run("cat", BASH, stdin=output, expected_output=expected)
    assert (result["status_id"], result["message"]) == (status, None)


@covers("exit_code", "exit_signal", "message")
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("exit 3", (11, 3, None, "Exited with error status 3")),
        ("kill -SEGV $$", (7, 0, 11, "Caught fatal signal 11")),
        ("kill -FPE $$", (9, 0, 8, "Caught fatal signal 8")),
        ("kill -ABRT $$", (10, 0, 6, "Caught fatal signal 6")),
        ("kill -TERM $$", (12, 0, 15, "Caught fatal signal 15")),
    ],
)
def test_endings(api, source, expected):
    assert ending(api.run(source, BASH, expected_output="x")) == expected


@covers("compile_output", "source_code")
def test_compile_errors_warnings_and_scripts(api):
    result = api.run("int main() { return x; }", C)
    assert ending(result) == (6, None, None, None)
    assert "main.c:1" in result["compile_output"] and result["time"] is None
    assert "warning" in api.run("int main() { return 1 / 0 & 0; }", C)["compile_output"]
    script = api.run("print(")
    assert (script["status_id"], script["compile_output"]) == (11, None)
    assert "script.py" in script["stderr"] and "SyntaxError" in script["stderr"]
    assert api.run("#ifdef ONLINE_JUDGE\n#error\n#endif\nint main() {}", C)["status_id"] == 3
    assert errors(api, source_code=" \n") == {"source_code": ["can't be blank"]}
    assert "too long" in errors(api, source_code="#" * (2**20 + 1))["source_code"][0]
    assert "list" in errors(api, expected_output=["1"])["expected_output"][0]


@covers("language_id")
def test_languages_by_id(api):
    assert api.run("a\n", TEXT)["stdout"] == "a\n"
    # In C++17, this name is ambiguous.
    source = "#include <vector>\nusing namespace std; int size; int main() { return size; }"
    assert api.run(source, CPP)["status_id"] == 3
    source = 'public class Main { public static void main(String[] a) { System.out.print("j"); } }'
    assert api.run(source, JAVA)["stdout"] == "j"
    binary = Path("/bin/echo").read_bytes()
    body = {"source_code": b64(binary), "language_id": EXECUTABLE, "command_line_arguments": "hi"}
    result = api("POST /submissions", body, base64_encoded="true", wait="true", fields="*").json
    assert [base64.b64decode(result[n]) for n in ("stdout", "source_code")] == [b"hi\n", binary]

    assert api("POST /submissions", {}).expect(422) == {
        "source_code": ["can't be blank"],
        "language_id": ["can't be blank", "language with id  doesn't exist"],
    }
    for number, cause in (83, "doesn't exist"), (4, "is archived and cannot be used anymore"):
        assert errors(api, language_id=number) == {
            "language_id": [f"language with id {number} {cause}"]
        }


def test_compilers_do_not_optimise_unless_asked(api):
    source = """#include <iostream>
    int count(uint64_t n) { for (uint64_t i = 0; i < n; ++i) std::cout << i; }
    int main() { count(3); }"""
    assert api.run(source, CPP, expected_output="012")["status_id"] == 3
    source = "#ifndef __OPTIMIZE__\n#error\n#endif\nint main() {}"
    assert [api.run(source, C, compiler_options=o)["status_id"] for o in ("", "-O2")] == [6, 3]


@pytest.mark.parametrize(
    ("options", "status"),
    [("-Werror=vla", 3), ("-Wall -Werror", 6), ("-o a.out", 3), ("-fsanitize=address", 3)],
)
def test_common_options_do_what_they_do_on_judge0(api, options, status):
    assert api.run('int main() { puts("a"); }', C, compiler_options=options)["status_id"] == status


@covers("cpu_time_limit", "wall_time_limit")
def test_time_limits(api):
    result = api.run("while :; do :; done", BASH, cpu_time_limit=0.1)
    assert ending(result) == (5, 0, None, "Time limit exceeded")
    assert float(result["time"]) >= 0.1
    result = api.run("echo a; sleep 60", BASH, wall_time_limit=1)
    assert (result["stdout"], result["message"]) == ("a\n", "Time limit exceeded (wall clock)")
    assert api.run("sleep 1.5", BASH, cpu_time_limit=0.1)["status_id"] == 3
    assert api.run("true", BASH, cpu_time_limit=0)["status_id"] == 3


@covers("memory_limit")
def test_a_memory_overrun_says_so(api):
    source = "print(len(b'x' * (50 << 20)))"
    assert api.run(source)["status_id"] == 3
    result = api.run(source, memory_limit=32768)
    assert result["status_id"] in (11, 12)
    assert result["message"].startswith("Memory limit exceeded: it exceeded the memory limit of 32")


def test_a_runtime_reports_its_memory_overrun_in_merged_output_too(api):
    source = "class Main { public static void main(String[] a) { long[] b = new long[1 << 27]; } }"
    result = api.run(source, JAVA, redirect_stderr_to_stdout=True)
    assert result["message"].startswith("Memory limit exceeded") and result["stderr"] is None


@covers("stack_limit")
def test_the_stack_limit(api):
    source = "int main() { volatile char a[20 << 20]; a[0] = 0; return a[0]; }"
    assert [api.run(source, C, stack_limit=k)["status_id"] for k in (None, 0, 8000)] == [3, 3, 7]


@covers("max_processes_and_or_threads")
def test_the_limit_on_threads(api):
    source = "import threading, time\n"
    source += (
        "for _ in range(8): threading.Thread(target=time.sleep, args=[9], daemon=True).start()"
    )
    assert api.run(source, memory_limit=512000)["status_id"] == 3
    assert "can't start new thread" in api.run(source, max_processes_and_or_threads=4)["stderr"]


@covers("max_file_size")
def test_the_output_limit(api):
    assert api.run("head -c 2048 /dev/zero", BASH, max_file_size=2)["status_id"] == 3
    result = api.run("yes", BASH, max_file_size=2)
    assert (result["status_id"], result["exit_signal"], len(result["stdout"])) == (8, 25, 2048)
    assert api.run("head -c 9999 /dev/zero >file", BASH, max_file_size=2)["status_id"] == 3


@covers("number_of_runs")
def test_runs_repeat_until_one_fails(api):
    def seconds(source):
        result = api.run(source, BASH, number_of_runs=4)
        start, end = (datetime.fromisoformat(result[n]) for n in ("created_at", "finished_at"))
        return float(result["wall_time"]), (end - start).total_seconds()

    last, whole = seconds("sleep 0.3")
    assert whole >= last + 0.89
    assert api.run("exit 1", BASH, number_of_runs=20)["status_id"] == 11


@covers("redirect_stderr_to_stdout")
def test_stderr_joins_stdout_in_order(api):
    source = "echo 1; echo 2 >&2; echo 3"
    result = api.run(source, BASH, redirect_stderr_to_stdout=True, expected_output="1\n2\n3")
    assert (result["status_id"], result["stderr"]) == (3, None)
    assert api.run(source, BASH, redirect_stderr_to_stdout="false")["stderr"] == "2\n"


@covers("enable_network", "callback_url", "enable_per_process_and_thread_time_limit")
@covers("enable_per_process_and_thread_memory_limit")
def test_switches(api):
    assert errors(api, enable_network=True, callback_url=api.server.url) == {
        "enable_network": ["enabling network is not allowed"],
        "callback_url": ["setting callback is not allowed"],
    }
    switches = {f"enable_per_process_and_thread_{kind}_limit": True for kind in ("time", "memory")}
    assert api.run("pass", enable_network=False, **switches).items() >= switches.items()


@pytest.mark.parametrize(
    ("field", "low", "least", "high", "most"),
    [
        ("number_of_runs", 0, "0", 21, "20"),
        ("cpu_time_limit", -1, "or equal to 0", 15.1, "15.0"),
        ("cpu_extra_time", -1, "or equal to 0", 6, "5.0"),
        ("wall_time_limit", 0.5, "or equal to 1", 1e300, "20.0"),
        ("memory_limit", 2047, "or equal to 2048", 512001, "512000"),
        ("stack_limit", -1, "or equal to 0", 128001, "128000"),
        ("max_processes_and_or_threads", 0, "0", 121, "120"),
        ("max_file_size", -1, "or equal to 0", 4097, "4096"),
    ],
)
def test_limits_are_validated_in_judge0s_words(api, field, low, least, high, most):
    assert errors(api, **{field: low}) == {field: [f"must be greater than {least}"]}
    assert errors(api, **{field: high}) == {field: [f"must be less than or equal to {most}"]}
    assert errors(api, **{field: "nan"}) == {field: ["is not a number"]}


@covers("compiler_options", "command_line_arguments")
def test_options_are_arguments(api):
    source = "#include <stdio.h>\nint main(int n, char** a) { puts(T); while (*++a) puts(*a); }"
    words = "'a b' \"c\\\"\" $HOME ;ls `id` * ''"
    result = api.run(source, C, compiler_options="""-DT='"x y"'""", command_line_arguments=words)
    assert result["stdout"] == 'x y\na b\nc"\n$HOME\n;ls\n`id`\n*\n\n'
    assert result["command_line_arguments"] == words
    source = "static_assert(__cplusplus == 201703L); int main() {}"
    assert api.run(source, CPP, compiler_options="-std=c++17")["status_id"] == 3
    for leaves_no_program in "-c", "-fsyntax-only":
        assert api.run("int main() {}", C, compiler_options=leaves_no_program)["status_id"] == 11
    assert errors(api, compiler_options="-O", command_line_arguments="é" * 513) == {
        "compiler_options": ["setting compiler options is only allowed for compiled languages"],
        "command_line_arguments": ["is too long (maximum is 512 characters)"],
    }
    assert "quote" in errors(api, command_line_arguments="it's")["command_line_arguments"][0]


@covers("additional_files")
def test_additional_files_lie_beside_the_source(api):
    files = {"main.py": "x = 5", "./d/données.txt": "a", "empty/": "", "script.py": "no"}
    source = "import main, os; f = open('d/données.txt', 'a+'); f.write('b'); f.seek(0)\n"
    source += "print(main.x, f.read(), os.listdir('empty'))"
    archive = zipped(files)
    result = api.run(source, additional_files=archive)
    assert result["stdout"] == "5 ab []\n"
    assert api.run("ls -A", BASH)["stdout"] == "script.sh\n"
    assert result["additional_files"].replace("\n", "") == archive

    files = {"f.h": "int f();", "f.c": "int f() { return 7; }", "other.c": "int main() {}"}
    source = '#include "f.h"\nint main() { return f(); }'
    result = api.run(source, C, additional_files=zipped(files), compiler_options="f.c")
    assert result["exit_code"] == 7
    files = {"p/F.java": "package p; public class F { public static int x = 7; }"}
    source = "class Main { public static void main(String[] a) { System.exit(p.F.x); } }"
    assert api.run(source, JAVA, additional_files=zipped(files))["exit_code"] == 7

    for archive, cause in [
        (b64("no zip"), "not a sound zip file"),
        (zipped({"../a": ""}), "outside"),
        (zipped({"a": "0" * (11 << 20)}), "10240 KiB"),
        (zipped({str(n): "" for n in range(1024)}), "1023 entries"),
    ]:
        assert cause in errors(api, additional_files=archive)["additional_files"][0]
    for files in {"a": "", "a/b": ""}, {"/".join(["a" * 255] * 16): ""}:
        assert "base" in errors(api, additional_files=zipped(files))
    source = "public class F { public static void main(String[] a) {} }"
    assert api.run(source, JAVA, additional_files=zipped({"F.java/a": ""}))["status_id"] == 3


@covers("additional_files")
def test_multi_file_programs(api):
    def run(files, **fields):
        return api.run(None, MULTI_FILE, additional_files=zipped(files), **fields)

    files = {
        "compile": "mkdir build\r\ncd build\r\ngcc ../a.c\r\necho made\r\n",
        "run": "cd build && ./a.out >out && cat out -\r\n",
        "a.c": '#include <stdio.h>\nint main() { puts("c"); }',
    }
    result = run(files, stdin="in")
    assert (result["compile_output"], result["stdout"]) == ("made\n", "c\nin")
    assert result["source_code"] is None
    assert run({"run": "[[ -n $BASH ]] && exit 4"})["exit_code"] == 4
    files = {"compile": "./clean", "clean": "rm secret", "secret": "a", "run": "echo *"}
    assert run(files)["stdout"] == "clean compile run\n"
    deep = "mkdir -p $(printf 'a/%.0s' {1..600})"
    assert run({"compile": deep, "run": ""})["status_id"] == 6
    result = run({"run": "", "compile": "echo no >&2; exit 1"})
    assert (result["status_id"], result["compile_output"]) == (6, "no\n")
    assert errors(api, language_id=MULTI_FILE) == {
        "source_code": ["must be blank"],
        "additional_files": ["can't be blank"],
    }
    lacking = errors(
        api, source_code="", language_id=MULTI_FILE, additional_files=zipped({"a": ""})
    )
    assert "named run" in lacking["additional_files"][0]


@covers("POST /submissions/batch", "GET /submissions/batch")
def test_batches(api):
    good = [{"source_code": str(n), "language_id": TEXT} for n in range(2)]
    bad = {"language_id": TEXT}
    first, refused, second = api(
        "POST /submissions/batch", {"submissions": [good[0], bad, good[1]]}
    ).expect(201)
    assert refused == {"source_code": ["can't be blank"]}
    assert api("POST /submissions/batch", {"submissions": [bad]}).expect(422) == [refused]
    tokens = [ended(api, created["token"])["token"] for created in (second, first)]
    listed = ",".join([tokens[0], "unknown", tokens[1]])
    expected = {"submissions": [{"stdout": "1"}, None, {"stdout": "0"}]}
    assert api("GET /submissions/batch", tokens=listed, fields="stdout").json == expected
    assert api("GET /submissions/batch", None, {"tokens": listed}, fields="stdout").json == expected
    for count, error in [
        (0, "there should be at least one submission in a batch"),
        (21, "number of submissions in a batch should be less than or equal to 20"),
    ]:
        batch = {"submissions": good[:1] * count}
        assert api("POST /submissions/batch", batch).expect(400) == {"error": error}
        assert api("GET /submissions/batch", tokens="a," * count).expect(400) == {"error": error}
    assert "object" in api("POST /submissions/batch", {"submissions": [1]}).expect(400)["error"]


@covers("GET /submissions", "page", "per_page", "DELETE /submissions/TOKEN", "GET /statistics")
def test_listing_counting_and_deleting(serve_on_each):
    api = Http(serve_on_each(*HTTP, languages="text,bash"))
    api.server.grade()
    tokens = [api.run(str(n), TEXT, expected_output="0")["token"] for n in range(5)]
    assert api("GET /submissions", per_page=2, page=2, fields="stdout").json == {
        "submissions": [{"stdout": "2"}, {"stdout": "1"}],
        "meta": {
            "current_page": 2,
            "next_page": 3,
            "prev_page": 1,
            "total_pages": 3,
            "total_count": 5,
        },
    }
    page = api("GET /submissions").json
    assert [found["token"] for found in page["submissions"]] == tokens[::-1]
    assert (page["meta"]["next_page"], page["meta"]["prev_page"]) == (None, None)
    assert api("GET /submissions", page="x").expect(400) == {"error": "invalid page: 0"}
    assert api("GET /submissions", per_page=-1).expect(400) == {"error": "invalid per_page: -1"}

    counted = api("GET /statistics").json
    days = counted["submissions"]
    assert (days["total"], len(days["last_30_days"])) == (5, 30)
    assert days["today"] + sum(days["last_30_days"].values()) == 5
    assert counted["languages"] == [{"language": {"id": TEXT, "name": "Plain Text"}, "count": 5}]
    assert counted["statuses"] == [
        {"status": {"id": 4, "name": "Wrong Answer"}, "count": 4},
        {"status": {"id": 3, "name": "Accepted"}, "count": 1},
    ]
    assert counted["database"]["size_in_bytes"] > 4096

    delete = f"DELETE /submissions/{tokens[1]}"
    assert api(delete, fields="stdout").expect(200) == {"stdout": "MQ==\n"}
    assert api(delete).code == api(f"GET /submissions/{tokens[1]}").code == 404
    assert api("GET /statistics").json == counted
    assert api("GET /statistics", invalidate_cache="true").json["submissions"]["total"] == 4


@covers("GET /workers")
def test_submissions_are_records_that_outlive_the_server(serve_on_each, assay):
    idle = Http(serve_on_each(*HTTP, "--program-queue-limit", "1", slots=0))
    token = idle.submit("kept", TEXT)
    queue = {"queue": "1.13.1", "size": 1, "available": 0, "idle": 0, "working": 0}
    assert idle("GET /workers").json == [queue | {"paused": 0, "failed": 0}]
    assert idle(f"GET /submissions/{token}").json == dict.fromkeys(DEFAULT_FIELDS.split()) | {
        "token": token,
        "status": {"id": 1, "description": "In Queue"},
    }
    assert idle(f"DELETE /submissions/{token}").expect(400) == {
        "error": "submission cannot be deleted because its status is 1 (In Queue)"
    }
    another = {"source_code": "a", "language_id": TEXT}
    assert idle("POST /submissions", another).expect(503) == {"error": "queue is full"}
    idle.server.kill()

    api = Http(serve_on_each(*HTTP, languages="text"))
    assert ended(api, token)["stdout"] == "kept"
    wait_until(lambda: api("GET /workers").json[0]["idle"] == 1)
    (listed,) = api.server.records()
    assert (listed.problem, listed.request_id, verdict(listed)) == ("(run)", token, "ACCEPTED")
    assert not listed.program.run.output
    assert "kept" in assay("submissions", listed.name, "--server", api.server.address)
    assert not api.server.call("ListTimings").timings
    assert not list(api.server.call("Rejudge", filter={"language": "text"}, include_current=True))
    with fails_with("INVALID_ARGUMENT", "has no problem"):
        list(api.server.call("Rejudge", names=[listed.name]))


def test_pruning_erases_what_was_sent_and_printed(serve):
    api = Http(serve(*HTTP, "--keep-days", "0.00001"))
    token = api.submit("secret", TEXT, stdin="a", expected_output="hush")
    get = f"GET /submissions/{token}"
    result = wait_until(lambda: not (found := api(get, fields="*").json)["source_code"] and found)
    assert (result["status_id"], result["stdout"], result["stdin"]) == (4, None, None)
    assert not re.search("secret|hush", str(api.server.records()) + str(api.server.changes()))


@covers("GET /languages", "GET /languages/all", "GET /languages/ID")
def test_languages_have_their_true_versions(api):
    offered = api("GET /languages").json
    names = {language["id"]: language["name"] for language in offered}
    version = subprocess.check_output(["/usr/bin/g++", "-dumpfullversion"], text=True).strip()
    assert names[CPP] == f"C++ (GCC {version})" and names[MULTI_FILE] == "Multi-file program"
    assert list(names.values()) == sorted(names.values()) and 83 not in names
    assert api("GET /languages/all").json == [one | {"is_archived": False} for one in offered]
    python = api(f"GET /languages/{PYTHON}").json
    assert list(python) == ["id", "name", "is_archived", "source_file", "compile_cmd", "run_cmd"]
    assert (python["source_file"], python["compile_cmd"]) == ("script.py", None)
    assert api("GET /languages/83").code == 404


def test_an_operators_definition_gives_an_id_its_language(serve, tmp_path):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages/python2.textproto").write_text('variant_of: "python"')
    api = Http(serve(*HTTP, "--languages", tmp_path / "languages"))
    assert api.run("print(2)", 70)["stdout"] == "2\n"


@covers("GET /statuses", "GET /about", "GET /version", "GET /license", "GET /isolate")
@covers("GET /system_info", "GET /", "POST /authenticate", "POST /authorize")
def test_the_server_describes_itself(api):
    statuses = api("GET /statuses").json
    assert [status["id"] for status in statuses] == list(range(1, 15))
    assert statuses[10] == {"id": 11, "description": "Runtime Error (NZEC)"}
    about = api("GET /about").json
    assert about["version"] == api("GET /version").body.decode() == "1.13.1"
    assert {"homepage", "source_code", "maintainer"} < set(about)
    assert about["assay_version"] in api("GET /isolate").body.decode()
    assert b"Apache License" in api("GET /license").body
    system = api("GET /system_info").json
    assert system["Architecture"] == "x86_64" and {"Model name", "CPU(s)", "Mem"} < set(system)
    for line in "GET /", "POST /authenticate", "POST /authorize":
        assert (api(line).code, api(line).body) == (200, b"")


@covers("GET /config_info")
def test_a_judge0_conf_sets_defaults_and_limits(api, serve, assay):
    usual = api("GET /config_info").json
    assert len(usual) == 39 and usual["allow_enable_network"] is False
    assert isinstance(usual["max_cpu_time_limit"], float) and usual["memory_limit"] == 128000

    text = "MAX_CPU_TIME_LIMIT=30\nMEMORY_LIMIT=200000\nENABLE_COMPILER_OPTIONS=false\n"
    path = assay.folder / assay.file("judge0.conf", text + "REDIS_PASSWORD=x\nSTACK_LIMIT=\n")
    own = Http(serve(*HTTP, "--judge0-config", path))
    changes = {"max_cpu_time_limit": 30, "memory_limit": 200000, "enable_compiler_options": False}
    assert own("GET /config_info").json == usual | changes
    assert own.run("a", TEXT, cpu_time_limit=30)["memory_limit"] == 200000
    assert errors(own, language_id=C, compiler_options="-O") == {
        "compiler_options": ["setting compiler options is not allowed"]
    }
    assert '"names":"REDIS_PASSWORD"' in own.server.log.read_text()
    path.write_text("AUTHN_TOKEN=secret\n")
    assay("serve", "--listen", "127.0.0.1:0", *HTTP, "--judge0-config", path, status=2)
    assert "line 1: AUTHN_TOKEN has no effect" in assay.stderr and "secret" not in assay.stderr
