"""SandboxFusion's POST /run_code."""

import pytest
from http_client import HTTP, Http, b64

from harness import Server


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run_code")
    server = Server(folder / "data", folder / "log", *HTTP)
    yield Http(server)
    server.stop()


def run(api, code, language="python", **fields):
    return api("POST /run_code", {"code": code, "language": language} | fields).expect(200)


def outcome(reply, step="run_result"):
    return reply["status"], reply[step]["status"], reply[step]["return_code"]


def test_a_success_has_every_field(api):
    reply = run(api, "import sys; print(input()); sys.stderr.write('é')", stdin="a\u00a0b\n")
    assert isinstance(reply["run_result"].pop("execution_time"), float)
    result = {"status": "Finished", "return_code": 0, "stdout": "a\u00a0b\n", "stderr": "é"}
    assert reply == {
        "status": "Success",
        "message": "",
        "compile_result": None,
        "run_result": result,
        "executor_pod_name": None,
        "files": {},
    }
    assert run(api, "", stdin=None)["status"] == "Success"
    assert run(api, r"printf 'a\xffb'", "bash")["run_result"]["stdout"] == "a\ufffdb"
    assert not api.server.records()


def test_failures(api):
    assert outcome(run(api, "assert False")) == ("Failed", "Finished", 1)
    assert "SyntaxError" in run(api, "print(")["run_result"]["stderr"]
    assert outcome(run(api, "kill -SEGV $$", "bash")) == ("Failed", "Finished", -11)
    for code in "echo a; sleep 60", "echo a; while :; do :; done":
        reply = run(api, code, "bash", run_timeout=0.3)
        assert outcome(reply) == ("Failed", "TimeLimitExceeded", None)
        assert reply["run_result"]["stdout"] == "a\n"
    greedy = "b'x' * (100 << 20)"
    assert run(api, greedy, memory_limit_MB=-1)["status"] == "Success"
    reply = run(api, greedy, memory_limit_MB=64)
    assert reply["status"] == "Failed" and "memory limit of 64 MiB" in reply["message"]


def test_compiling_is_a_step_of_its_own(api):
    reply = run(api, "int main() { return 2; }", "cpp")
    assert outcome(reply, "compile_result") == ("Failed", "Finished", 0)
    assert outcome(reply) == ("Failed", "Finished", 2)
    reply = run(api, "int main() { x; }", "cpp")
    assert outcome(reply, "compile_result") == ("Failed", "Finished", 1)
    assert "error" in reply["compile_result"]["stderr"] and reply["run_result"] is None
    assert run(api, "int main() { return 2; }", "cpp", compile_timeout=0.001)["run_result"] is None
    blocked = '#include "/proc/self/fd/2"'
    reply = run(api, blocked, "cpp", compile_timeout=0.3)
    assert outcome(reply, "compile_result") == ("Failed", "TimeLimitExceeded", None)


def test_assertions_are_on(api):
    java = "public class Main { public static void main(String[] a) { assert a.length > 0; } }"
    reply = run(api, java, "java", compile_timeout=120)
    assert "AssertionError" in reply["run_result"]["stderr"]
    reply = run(api, "class Main {}", "java", compile_timeout=120)
    assert "main" in reply["compile_result"]["stderr"]
    assert outcome(run(api, "#include <cassert>\nint main() { assert(0); }", "cpp"))[2] == -6
    assert outcome(run(api, "require('assert').ok(false)", "nodejs"))[2] == 1


def test_files_go_in_and_come_out(api):
    code = """import main, os
open(os.path.join(os.path.dirname(__file__), "made.py"), "w").write("y = 2")
import made
os.symlink("/etc/passwd", "link")
open("d/out", "wb").write(open("d/in", "rb").read() * (main.x + made.y))
raise SystemExit(1)"""
    files = {"main.py": b64("x = 1"), "./d/in": b64(b"\0\xff"), "skipped": None}
    wanted = ["./d/out", "skipped", "link", "d", "/etc/passwd", "../etc/passwd"]
    assert run(api, code, files=files, fetch_files=wanted)["files"] == {
        "./d/out": b64(b"\0\xff" * 3)
    }


def test_fetched_files_count_as_output(api):
    reply = run(api, "head -c 20M /dev/zero | tee a >b", "bash", fetch_files=["a", "b"])
    assert (reply["status"], len(reply["files"])) == ("Failed", 1) and "output" in reply["message"]


def test_a_language_that_is_not_offered_is_the_sandboxs_error(api):
    reply = run(api, "a", "lean")
    assert (reply["status"], reply["run_result"]) == ("SandboxError", None)
    assert "lean" in reply["message"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"code": None}, "Field required"),
        ({"language": "cobol"}, "cobol"),
        ({"stdin": 1}, "string"),
        ({"run_timeout": "soon"}, "number"),
        ({"run_timeout": 0}, "more than 0"),
        ({"memory_limit_MB": 1e300}, "64 GiB"),
        ({"files": {"a": "!"}}, "Base64"),
        ({"files": {"../a": ""}}, "relative name"),
        ({"fetch_files": "a"}, "list"),
        ({"fetch_files": ["a", "./a"]}, "two spellings"),
        ({"fetch_files": ["a/" * 600]}, "1024 bytes"),
    ],
)
def test_bad_fields_are_named(api, fields, cause):
    body = {"code": "pass", "language": "python"} | fields
    (detail,) = api("POST /run_code", body).expect(422)["detail"]
    assert cause in detail["msg"] and detail["loc"][0] == "body"
