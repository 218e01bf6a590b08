"""The HTTP transport: the Connect protocol, access, and the limits on requests."""

import contextlib
import json
import select
import ssl
import subprocess

import pytest
from credentials import ADMIN_ONLY, METHODS, OPEN_TO, certify, token, write_tokens
from http_client import BASH, HTTP, TEXT, Http, b64, head, response_on

from assay.v1 import submission_pb2
from harness import PATIENCE, PREFIX, SANITIZED, Server, grade_request, verdict, wait_until

GRADE = "POST /assay.v1.GraderService/GradeOutput"
BATCH = "POST /assay.v1.GraderService/BatchGradeOutputs"
RUN = "POST /assay.v1.JudgeService/RunProgram"
CREATE = "POST /assay.v1.JudgeService/CreateSubmission"
DICE = {"problem": "boj-2480", "input": b64("3 3 6\n"), "output": b64("1300\n")}
TRIVIAL = {"source_code": "a", "language_id": TEXT}
WITH_BODIES = "POST /submissions", "POST /run_code", BATCH
# Each with the weakest caller who may use it, and one who may not.
ROUTES = dict.fromkeys(
    [
        "POST /submissions",
        "POST /submissions/batch",
        "GET /submissions/x",
        "GET /submissions/batch",
        "GET /languages",
        "GET /languages/all",
        "GET /languages/43",
        "GET /statuses",
        "GET /about",
        "GET /version",
        "GET /license",
        "GET /isolate",
        "GET /config_info",
        "POST /authenticate",
        "POST /run_code",
    ],
    ("kim", "nagios"),
)
ROUTES |= dict.fromkeys(["GET /system_info", "GET /statistics", "GET /workers"], ("nagios", "kim"))
ROUTES |= dict.fromkeys(["GET /submissions", "POST /authorize"], ("site", "kim"))
ROUTES["DELETE /submissions/x"] = "root", "site"
for name, method in METHODS.items():
    callers = ("root", "site") if name in ADMIN_ONLY else ("site", "kim")
    for caller, other in ("kim", "nagios"), ("nagios", "kim"):
        callers = (caller, other) if name in OPEN_TO[caller].split() else callers
    ROUTES[f"POST /{method.containing_service.full_name}/{name}"] = callers


def start_server(tmp_path_factory, *flags):
    folder = tmp_path_factory.mktemp("http")
    return Server(folder / "data", folder / "log", *HTTP, "--metrics", "127.0.0.1:0", *flags)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    server = start_server(tmp_path_factory)
    yield Http(server)
    server.stop()


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    tokens = write_tokens(tmp_path_factory.mktemp("tokens") / "tokens")
    server = start_server(tmp_path_factory, "--tokens", tokens)
    yield server
    server.stop()


def running_calls(server):
    return server.metric('assay_calls_in_progress{kind="running"}')


def test_methods_take_json_and_binary(api):
    graded = api(GRADE, DICE)
    assert graded.expect(200)["verdict"] == "VERDICT_ACCEPTED"
    assert graded.headers["Content-Type"] == "application/json"
    assert verdict(api.server.get(graded.json["name"])) == "ACCEPTED"
    request = grade_request(output=b"1").SerializeToString()
    binary = api(GRADE, request, {"Content-Type": "application/proto"})
    assert verdict(submission_pb2.Submission.FromString(binary.body)) == "WRONG_ANSWER"
    assert api.server.metric('assay_calls_total{code="OK",method="GradeOutput"}') >= 2


def test_json_keeps_presence_maps_and_both_spellings(api):
    program = {"source": b64("cat a/b"), "file_name": "x.sh"}
    request = {"program": program, "files": {"a/b": b64("1")}, "limits": {"cpuTime": "0.5s"}}
    assert "verdict" not in api(RUN, request).expect(200)
    assert api(RUN, request | {"expectedOutput": ""}).json["verdict"] == "VERDICT_WRONG_ANSWER"


def test_a_run_is_recorded_through_the_api(api):
    run = {"input": b64("7"), "expectedOutput": b64("7"), "options": {"returnedFiles": ["a", "b"]}}
    request = {"program": {"source": b64("tee a"), "language": "bash"}, "run": run}
    name = api(CREATE, request | {"requestId": "once"}).expect(200)["name"]
    record = api.server.wait(name)
    assert (verdict(record), dict(record.program.run.files)) == ("ACCEPTED", {"a": b"7"})
    assert api(CREATE, request | {"requestId": "once"}).json["name"] == name
    assert "no problem" in api(CREATE, request | {"problem": "boj-2480"}).expect(400)["message"]


def test_buf_curl(api):
    def call(request):
        command = ["buf", "curl", "--schema", PREFIX / "share/assay/proto"]
        url = api.server.url + GRADE.split()[1]
        command += ["--data", json.dumps(request), url]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE)

    assert json.loads(call(DICE).stdout)["verdict"] == "VERDICT_ACCEPTED"
    assert json.loads(call(DICE | {"problem": "none"}).stderr)["code"] == "not_found"


@pytest.mark.parametrize(
    ("line", "body", "headers", "code", "cause"),
    [
        (GRADE, DICE | {"problem": "none"}, {}, 404, '"code":"not_found"'),
        (GRADE, DICE | {"ouput": ""}, {}, 400, "ouput"),
        (GRADE, DICE, {"Connect-Protocol-Version": "2"}, 400, "Connect-Protocol-Version"),
        (GRADE, DICE, {"Connect-Timeout-Ms": "soon"}, 400, "Connect-Timeout-Ms"),
        (GRADE, DICE, {"Content-Encoding": "gzip"}, 501, '"code":"unimplemented"'),
        (GRADE, DICE, {"Content-Type": "text/plain"}, 415, "application/json"),
        (GRADE, b"\xff", {"Content-Type": "application/proto"}, 400, "not a valid"),
        (GRADE.replace("POST", "GET"), None, {}, 405, "POST"),
        (GRADE + "s", DICE, {}, 404, "no method"),
        ("POST /assay.v1.GraderService/WatchChanges", {}, {}, 501, "gRPC"),
    ],
)
def test_connect_errors(api, line, body, headers, code, cause):
    response = api(line, body, headers)
    assert cause in response.body.decode() and response.expect(code)


def test_a_deadline_or_a_hang_up_ends_a_call(serve):
    api = Http(serve(*HTTP, "--metrics", "127.0.0.1:0", "--slots", "0"))
    request = {"program": {"source": b64("a"), "language": "text"}}
    assert (
        api(RUN, request, {"Connect-Timeout-Ms": "50"}).expect(504)["code"] == "deadline_exceeded"
    )
    with api.start(RUN, request):
        wait_until(lambda: running_calls(api.server) == 1)
    wait_until(lambda: running_calls(api.server) == 0)
    assert api("GET /workers").json[0]["size"] == 0


def test_waiting_holds_no_thread_and_a_shutdown_returns_the_tokens(serve):
    api = Http(serve(*HTTP, "--metrics", "127.0.0.1:0", "--slots", "0", "--drain-seconds", "0"))
    with contextlib.ExitStack() as stack:
        line = "POST /submissions?wait=true"
        waiting = [stack.enter_context(api.start(line, TRIVIAL)) for _ in range(300)]
        stack.enter_context(api.connect(b"GET / HT"))
        wait_until(lambda: api("GET /workers").json[0]["size"] == 300)
        assert running_calls(api.server) == 300 and api.server.count("status", "Threads") < 200
        api.server.stop()
        results = [response_on(connection).expect(201) for connection in waiting]
    assert len({result["token"] for result in results}) == 300
    assert {result["status"]["id"] for result in results} == {1}


@pytest.mark.parametrize("line", ROUTES)
def test_every_route_needs_a_token_and_its_role(guarded, line):
    enough, too_weak = ROUTES[line]
    assert Http(guarded)(line, {}).code == 401
    assert Http(guarded, "x" * 20)(line, {}).code == 401
    assert Http(guarded, token(too_weak))(line, {}).code == 403
    body = {"skipSelfTests": True} if line.endswith("GetHost") else {}
    assert Http(guarded, token(enough))(line, body).code not in (401, 403, 500)


def test_the_places_of_a_token(guarded):
    anybody = Http(guarded)
    assert anybody("GET /").code == 200 and anybody("GET /v1/ping").json == "pong"
    assert "X-Auth-Token" in anybody("GET /about").expect(401)["error"]
    assert anybody("GET /about", None, {"Authorization": f"Bearer {token('kim')}"}).code == 200
    assert anybody("GET /about", **{"X-Auth-Token": token("kim")}).code == 200
    for first, second, code in ("kim", "root", 200), ("kim", "x", 403), ("x", "root", 401):
        headers = {"X-Auth-Token": token(first), "X-Auth-User": token(second)}
        assert anybody("POST /authorize", None, headers).code == code
    wait_until(lambda: "Judge0.Authorize" in guarded.log.read_text())
    assert "secret-token" not in guarded.log.read_text()


def test_a_submitter_has_only_their_own_submissions(guarded):
    kim, lee, site = (Http(guarded, token(name)) for name in ("kim", "lee", "site"))
    result = kim.run("echo 1; echo 2 >&2; exit 3", BASH)
    assert (result["stdout"], result["stderr"], result["exit_code"]) == ("1\n", "2\n", 3)
    get = f"GET /submissions/{result['token']}"
    assert lee(get).code == 404
    assert lee("GET /submissions/batch", tokens=result["token"]).json == {"submissions": [None]}

    forged = {"program": {"source": b64("b"), "language": "text"}, "run": {"note": b64("[")}}
    forged |= {"requestId": result["token"], "labels": {"api": "judge0", "language_id": "x"}}
    lee(CREATE, forged).expect(200)
    assert site(get, fields="*").json == result
    assert lee(get, fields="*").expect(200)["source_code"] == "b"
    slow = TRIVIAL | {"cpu_time_limit": 15}
    assert "role judge" in kim("POST /submissions", slow).expect(403)["error"]
    assert site("POST /submissions", slow).code == 201
    large = TRIVIAL | {"stdin": "a" * (8 << 20)}
    assert "8 MiB" in kim("POST /submissions", large).expect(403)["error"]


def test_an_open_server_stays_on_loopback(assay):
    assay("serve", "--listen", "127.0.0.1:0", "--http", "0.0.0.0:0", status=2)
    assert "--allow-unauthenticated" in assay.stderr
    assay("serve", "--listen", "127.0.0.1:0", "--http", "http://127.0.0.1:0", status=2)
    assert "is not HOST:PORT" in assay.stderr


def test_tls_and_mutual_tls(serve, tmp_path):
    certify(tmp_path, "authority")
    certify(tmp_path, "stranger")
    host, _ = (certify(tmp_path, name, "authority") for name in ("host", "site"))

    def client(server, name=None):
        tls = ssl.create_default_context(cafile=tmp_path / "authority.pem")
        tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if name:
            tls.load_cert_chain(tmp_path / f"{name}.pem", tmp_path / f"{name}.key")
        return Http(server, tls=tls)

    one_way = serve(*HTTP, *host)
    assert one_way.url.startswith("https://")
    assert client(one_way).run("a" * 500_000, TEXT)["stdout"] == "a" * 500_000
    mutual = serve(*HTTP, *host, "--tls-ca", tmp_path / "authority.pem")
    assert client(mutual, "site")(GRADE, DICE).json["caller"] == "site"
    for refused in Http(one_way), client(mutual), client(mutual, "stranger"):
        with pytest.raises(OSError):
            refused(GRADE, DICE)


def test_pages_get_nothing_unless_they_are_allowed(api, serve):
    ide, other = {"Origin": "https://ide.example"}, {"Origin": "https://other.example"}
    before = len(api.server.records())
    for headers in ide, {"Origin": "null"}, {"Host": "rebound.example"}:
        for line in "POST /submissions", "OPTIONS /submissions", GRADE:
            response = api(line, TRIVIAL, headers)
            assert response.code == 403 and "Access-Control-Allow-Origin" not in response.headers
    assert len(api.server.records()) == before

    flags = "--allow-origin", ide["Origin"], "--allow-host", "judge.example"
    allowing = Http(serve(*HTTP, *flags))
    asked = allowing("OPTIONS /submissions", None, ide | {"Access-Control-Request-Headers": "x-a"})
    assert (asked.code, asked.headers["Access-Control-Allow-Headers"]) == (204, "x-a")
    created = allowing("POST /submissions", TRIVIAL, ide | {"Host": "judge.example:80"})
    assert (created.code, created.headers["Access-Control-Allow-Origin"]) == (201, ide["Origin"])
    assert allowing("GET /about", None, other).code == 403


def test_keep_alive_pipelining_chunks_and_continue(api):
    body = json.dumps(DICE).encode()
    with api.connect(head("HEAD /about") + head("GET /version", "Connection: close")) as connection:
        both = connection.makefile("rb").read()
    assert both.count(b"200 OK") == 2 and b"maintainer" not in both and both.endswith(b"1.13.1")
    with api.connect(
        head(GRADE, "Transfer-Encoding: chunked", "Expect: 100-continue")
    ) as connection:
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        for chunk in body[:9], body[9:], b"":
            connection.sendall(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        assert response_on(connection).code == 200
        connection.sendall(head("GET /"))
        assert response_on(connection).code == 200


@pytest.mark.parametrize(
    ("start", "code"),
    [
        (b"\x16\x03\x01 hello\r\n\r\n", 400),
        (head("GET /%zz"), 400),
        (head("GET /" + "a" * 17000), 431),
        (head("GET /", *["A: b"] * 4000), 431),
        (head(GRADE, "Content-Length: -1"), 400),
        (head(GRADE, "Content-Length: 1", "Transfer-Encoding: chunked"), 400),
        (head(GRADE, "Transfer-Encoding: gzip"), 400),
        (head(GRADE, "Transfer-Encoding: chunked") + b"zz\r\n", 400),
        (head(GRADE, "Transfer-Encoding: chunked") + b"1;" + b"a" * 70000, 400),
        (head(GRADE, "Transfer-Encoding: chunked") + b"4000001\r\n", 413),
        *((head(line, f"Content-Length: {(64 << 20) + 1}"), 413) for line in WITH_BODIES),
    ],
    ids=lambda value: str(value)[:40],
)
def test_malformed_and_oversized_requests_are_refused_before_their_end(api, start, code):
    with api.connect(start) as connection:
        response = response_on(connection)
        assert response.expect(code) and response.headers["Connection"] == "close"


def test_a_body_is_not_awaited_from_a_stranger(guarded):
    with Http(guarded).connect(head("POST /submissions", "Content-Length: 9999")) as connection:
        assert response_on(connection).code == 401


def test_a_token_has_a_share_of_the_memory_for_bodies(guarded):
    start = head(RUN, f"X-Auth-Token: {token('lee')}", f"Content-Length: {60 << 20}")
    with contextlib.ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(Http(guarded).connect(start))
        wait_until(lambda: running_calls(guarded) == 2)
        third = stack.enter_context(Http(guarded).connect(start))
        assert "120 MiB" in response_on(third).expect(429)["message"]


def test_deep_and_wide_json_is_refused_in_bounded_memory(serve):
    api = Http(serve(*HTTP))
    size = 1 << (20 if SANITIZED else 24)
    bodies = [b"{", b'{"a": "\xff"}', b"[1]", b'{"requests":' + b"[" * size, b'{"a":' * (size // 5)]
    bodies.append(b'{"requests": [' + b"{}," * (size // 3) + b"{}]}")
    before = api.server.count("status", "VmHWM")
    for line in WITH_BODIES:
        for body in bodies:
            response = api(line, body, {"Content-Type": "application/json"})
            assert response.expect(422 if "run_code" in line else 400) and len(response.body) < 2000
    assert SANITIZED or (api.server.count("status", "VmHWM") - before) << 10 < 10 * size


def test_slow_requests_are_cut_off(api):
    starts = b"GET / HTTP/1.1\r\nA: ", head(GRADE, "Content-Length: 9999")
    silent = api.connect()
    dripping = [api.connect(start) for start in starts]
    assert api("GET /").code == 200
    for _ in range(PATIENCE):
        answered = select.select(dripping, [], [], 1)[0]
        for connection in answered:
            with connection:
                assert response_on(connection).code == 408
            dripping.remove(connection)
        if not dripping:
            break
        for connection in dripping:
            connection.sendall(b" ")
    with silent:
        assert not dripping and silent.recv(1) == b""


def test_silent_connections_make_way_for_others(serve):
    api = Http(serve(*HTTP, wrapper=["prlimit", "--nofile=400"]))
    with contextlib.ExitStack() as stack:
        silent = [stack.enter_context(api.connect()) for _ in range(210)]
        assert api("GET /").code == 200
        assert select.select(silent[:1], [], [], 0)[0] and silent[0].recv(1) == b""
        assert not select.select(silent[-1:], [], [], 0)[0]
