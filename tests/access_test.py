"""Tokens, roles and TLS."""

from pathlib import Path

import grpc
import pytest
from credentials import ADMIN_ONLY, METHODS, OPEN_TO, certify, token, write_tokens
from packages import SUM_IN_C, cases, definition, one_test, write

from assay.v1 import grader_service_pb2, judge_service_pb2, problem_service_pb2
from harness import PATIENCE, Server, fails_with, program, verdict, wait_until

LEAKER = """#include <stdio.h>
int main() { char s[99]; fgets(s, 99, stdin); fputs(s, stderr); puts(s); return %d; }"""


class As(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor):
    def __init__(self, name):
        self.metadata = [("authorization", f"Bearer {token(name)}")]

    def intercept_unary_unary(self, call, details, request):
        return call(details._replace(metadata=self.metadata), request)

    intercept_unary_stream = intercept_unary_unary


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    secret = one_test() | cases(aaa_hidden_name=("31337 1\n", "31338\n"))
    write(folder / "problems/secret", secret)
    write(folder / "problems/function", secret | {"include/default/key.txt": "hush"})
    write(folder / "problems/broken", one_test() | {"data/secret/hidden_name.ans": "1"})
    flags = "--tokens", write_tokens(folder / "tokens"), "--problems", folder / "problems"
    server = Server(folder / "data", folder / "log", *flags)
    yield server
    server.stop()
    assert "secret-token" not in server.log.read_text()


def acting_as(server, name):
    return server.through(grpc.intercept_channel(server.channel, As(name)))


def outcome(server, method, authorization):
    """The status of a call with an empty request."""
    call = server.channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
    metadata = [("authorization", authorization)] if authorization else []
    request = b""
    if method.name == "WatchChanges":
        request = grader_service_pb2.WatchChangesRequest(until_now=True).SerializeToString()
    try:
        list(call(iter([request]), metadata=metadata, timeout=PATIENCE))
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


@pytest.mark.parametrize("name", METHODS)
def test_every_method_needs_a_token_with_its_role(guarded, name):
    for bad in (
        None,
        "Bearer " + token("nobody"),
        "Bearer ",
        token("root"),
        "Basic " + token("root"),
    ):
        assert outcome(guarded, METHODS[name], bad) == "UNAUTHENTICATED"
    allowed = {caller for caller, names in OPEN_TO.items() if name in names.split()}
    allowed |= {"root"} if name in ADMIN_ONLY else {"root", "site"}
    outcomes = {
        caller: outcome(guarded, METHODS[name], "Bearer " + token(caller))
        for caller in ("nagios", "kim", "site", "root")
    }
    assert {caller for caller, code in outcomes.items() if code != "PERMISSION_DENIED"} == allowed
    assert len(allowed) < len(outcomes) and "UNAUTHENTICATED" not in outcomes.values()


def test_a_submitter_cannot_run_a_program_with_a_harness(guarded):
    reading = {"problem": "function", "program": program("print(open('key.txt').read())", "python")}
    assert acting_as(guarded, "site").call("RunProgram", **reading).output == b"hush\n"
    with fails_with("PERMISSION_DENIED", "harness"):
        acting_as(guarded, "kim").call("RunProgram", **reading)


def test_a_submitter_sees_only_their_own(guarded):
    kim, lee, site = (acting_as(guarded, name) for name in ("kim", "lee", "site"))
    own, other = (who.judge("secret", SUM_IN_C, request_id="one") for who in (kim, lee))
    assert (own.caller, other.caller, verdict(own)) == ("kim", "lee", "ACCEPTED")
    assert {record.caller for record in kim.records()} == {"kim"}
    assert {record.caller for record in site.records()} == {"kim", "lee"}
    cancel = judge_service_pb2.CancelSubmissionRequest(name=other.name)
    for call in kim.get, kim.wait, lambda name: list(kim.watch(name)):
        with fails_with("NOT_FOUND", f"there is no {other.name}"):
            call(other.name)
    with fails_with("NOT_FOUND"):
        kim.judging.CancelSubmission(cancel)
    with fails_with("PERMISSION_DENIED"):
        kim.records(caller="lee")


@pytest.mark.parametrize("exit_code, expected", [(0, "WRONG_ANSWER"), (77, "RUNTIME_ERROR")])
def test_a_submitter_learns_nothing_of_the_tests(guarded, exit_code, expected):
    kim, site, root = (acting_as(guarded, name) for name in ("kim", "site", "root"))
    submit = "secret", LEAKER % exit_code
    name = kim.submit(*submit, request_id=expected).name
    seen = list(kim.watch(name))
    list(
        root.judging.Rejudge(
            judge_service_pb2.RejudgeRequest(problem="secret", include_current=True)
        )
    )
    seen += [
        kim.wait(name),
        kim.get(name, view="SUBMISSION_VIEW_FULL"),
        kim.submit(*submit, request_id=expected),
        kim.judging.CancelSubmission(judge_service_pb2.CancelSubmissionRequest(name=name)),
        *kim.records(),
        kim.problems.GetProblem(problem_service_pb2.GetProblemRequest(problem="secret")),
        kim.problems.ListProblems(problem_service_pb2.ListProblemsRequest()),
    ]
    assert verdict(kim.get(name)) == verdict(kim.get(name).program.tests[0]) == expected
    for telling in '"31337', "hidden_name", "exit_code", "wall_time":
        assert telling in str(site.get(name)) and telling not in "".join(map(str, seen))
    with fails_with("FAILED_PRECONDITION", "its operator can see why"):
        kim.submit("broken", SUM_IN_C)
    assert "undeclared" in kim.judge("secret", "int main() { x; }").program.compilation.output


def test_a_contestants_view_has_the_samples_and_no_secret(guarded):
    site = acting_as(guarded, "site")
    view = {"view": "SUBMISSION_VIEW_CONTESTANT"}
    sent = {"definition": definition(), "run_all_tests": True, "labels": {"note": "700 300"}}
    name = site.submit("", LEAKER % 0, **sent).name
    seen = [*site.watch(name, **view), site.wait(name, **view), site.get(name, **view)]
    assert (
        "700 300" in str(site.get(name).program) and "large" in site.get(name).program.tests[1].name
    )
    assert not any(telling in str(seen) for telling in ("700 300", '"700', '"1000', "large"))
    sample, secret = seen[-1].program.tests
    assert (sample.sample.input, sample.sample.answer) == (b"1 2\n", b"3\n")
    assert (sample.sample.output, sample.execution.stderr) == (b"1 2\n\n", "1 2\n")
    assert [field.name for field, _ in secret.ListFields()] == ["name", "verdict"]

    only = site.judge("", SUM_IN_C, definition=definition(b"0"), samples_only=True)
    assert (verdict(only), only.samples_only, only.program.test_count) == ("ACCEPTED", True, 1)
    with fails_with("INVALID_ARGUMENT", "has no samples"):
        site.submit("secret", SUM_IN_C, samples_only=True)


def test_a_submitter_sets_no_terms_and_follows_only_their_own(guarded):
    kim, lee = acting_as(guarded, "kim"), acting_as(guarded, "lee")
    for terms in {"definition": definition()}, {"limits": {"memory_bytes": 1 << 30}}:
        with fails_with("PERMISSION_DENIED", "needs the role judge"):
            kim.submit("", SUM_IN_C, **terms)
    with fails_with("PERMISSION_DENIED"):
        kim.call("RunProgram", program=program(SUM_IN_C), limits={"cpu_time": {"seconds": 11}})
    kim.judge("secret", LEAKER % 0)
    other = lee.judge("secret", SUM_IN_C).name
    assert kim.call("BatchGetSubmissions", names=[other]).results[0].error.code == 5
    acting_as(guarded, "root").call("DeleteSubmissions", names=[other])
    assert {change.submission.caller for change in kim.changes()} == {"kim"}
    assert "hidden_name" not in str(kim.changes())


@pytest.mark.parametrize("problem", ["boj-2484", "final"])
def test_a_hidden_problem_does_not_exist_for_a_submitter(guarded, problem):
    kim, site, root = (acting_as(guarded, name) for name in ("kim", "site", "root"))
    if problem == "final":
        root.call("PutProblem", problem=problem, definition=definition(), hidden=True)
    else:
        root.call("UpdateProblem", problem=problem, settings={"hidden": True})
    assert site.problem(problem).hidden
    for asked in problem, problem + "x":
        for method in "GetProblem", "CreateSubmission", "RunProgram":
            with pytest.raises(grpc.RpcError) as caught:
                kim.call(method, problem=asked)
            assert caught.value.details() == f'unknown problem "{asked}"'
    for size in range(1, 6):
        assert problem not in str(kim.call("ListProblems", page_size=size))
    root.call("UpdateProblem", problem=problem, update_mask={"paths": ["hidden"]})
    assert kim.problem(problem).revision == site.problem(problem).revision


def test_behind_one_token_contestants_take_turns(serve, tmp_path):
    server = serve("--tokens", write_tokens(tmp_path / "tokens"), "--slots", "0")
    site = acting_as(server, "site")
    for _ in range(15):
        site.submit("boj-2480", SUM_IN_C, contestant="kim")
    assert site.submit("boj-2480", SUM_IN_C, contestant="lee").queue.ahead <= 2


def test_no_secret_reaches_a_program(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", token("postgres"))
    tokens = write_tokens(tmp_path / "tokens")
    kim = acting_as(serve("--tokens", tokens), "kim")
    look = f"cat {tokens} /proc/*/environ /proc/*/cmdline; env"
    source = f'#include <stdlib.h>\nint main() {{ system("{look}"); }}'
    seen = kim.judging.RunProgram(judge_service_pb2.RunProgramRequest(program=program(source)))
    assert b"PATH=" in seen.output and b"secret-token" not in seen.output


def test_tokens_change_without_a_restart(serve, tmp_path):
    server = serve("--tokens", write_tokens(tmp_path / "tokens"))

    def is_known(name):
        return outcome(server, METHODS["ListProblems"], "Bearer " + token(name)) == "OK"

    write_tokens(tmp_path / "tokens", {"park": "submit"})
    wait_until(lambda: is_known("park"))
    assert not is_known("kim")
    write_tokens(tmp_path / "tokens", {"kim": "emperor"})
    wait_until(lambda: "tokens_unchanged" in server.log.read_text())
    assert is_known("park")


@pytest.mark.parametrize(
    "line, cause",
    [
        ("kim secret-token-of-kim", "expected NAME ROLE TOKEN"),
        ("kim secret-token-of-kim submit", "the role must be one of"),
        ("kim submit secret-token", "16 to 256"),
        ("kim submit secret-token-of-lee", "the same token"),
    ],
)
def test_a_bad_token_file_is_explained_and_never_quoted(assay, line, cause):
    assay.file("tokens", f"lee submit {token('lee')}\r\n{line}".encode("utf-16"))
    assay("serve", "--listen", "127.0.0.1:0", "--tokens", "tokens", status=2)
    assert "line 2" in assay.stderr and cause in assay.stderr and "secret-" not in assay.stderr


def test_commands_send_a_token(guarded, assay, monkeypatch):
    remote = "--server", guarded.address
    assay("problems", *remote, status=2)
    assert "--token-file" in assay.stderr
    assay("timings", *remote, "--token-file", assay.file("token", f"\ufeff{token('site')}\r\n"))
    monkeypatch.setenv("ASSAY_TOKEN", token("kim"))
    assay("judge", "secret", assay.file("sum.c", SUM_IN_C), *remote)
    assay("timings", *remote, status=2)
    assert "needs the role monitor" in assay.stderr


@pytest.mark.parametrize("flag", ["--listen", "--metrics"])
@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0"])
def test_listening_beyond_loopback_needs_authentication_or_a_flag(assay, flag, address):
    assay("serve", flag, address, status=2)
    assert (
        "--public-metrics" if flag == "--metrics" else "--allow-unauthenticated"
    ) in assay.stderr


@pytest.mark.parametrize("flag", ["--tokens", "--tls-ca", "--database"])
def test_an_empty_value_does_not_turn_a_guard_off(assay, flag):
    assay("serve", "--listen", "127.0.0.1:0", flag, "", status=2)
    assert flag in assay.stderr


def test_a_submitter_cannot_take_back_a_run_or_take_every_thread(serve, tmp_path):
    patient = write(tmp_path / "patient", one_test(seconds=300))
    server = serve("--tokens", write_tokens(tmp_path / "tokens"), "--problems", patient)
    kim, lee = acting_as(server, "kim"), acting_as(server, "lee")
    name = kim.submit("patient", "#include <unistd.h>\nint main() { pause(); }").name
    wait_until(lambda: kim.get(name).program.HasField("compilation"))
    with fails_with("PERMISSION_DENIED", "being judged"):
        kim.judging.CancelSubmission(judge_service_pb2.CancelSubmissionRequest(name=name))
    with fails_with("PERMISSION_DENIED", "all tests"):
        kim.submit("patient", SUM_IN_C, run_all_tests=True)

    watchers = [kim.watch(name) for _ in range(32)]
    assert all(next(watcher).submission.name == name for watcher in watchers)
    with fails_with("RESOURCE_EXHAUSTED", "32 calls"):
        kim.get(name)
    assert lee.records() == []
    for watcher in watchers:
        watcher.cancel()


def test_the_flag_allows_it(assay):
    # An address for documentation, which no machine has: the server gets as far as trying it.
    assay("serve", "--listen", "192.0.2.1:0", "--allow-unauthenticated", status=3)
    assert "cannot listen" in assay.stderr


def test_tls_and_mutual_tls(serve, assay, tmp_path):
    certify(tmp_path, "authority")
    stranger = certify(tmp_path, "stranger")
    host, site = (certify(tmp_path, name, "authority") for name in ("host", "site"))
    trust = "--tls-ca", tmp_path / "authority.pem"
    grade = "grade", "boj-2480", assay.file("in", "3 3 6"), assay.file("out", "1300")

    one_way = "--server", serve(*host).address
    assay(*grade, *one_way, *trust)
    assay(*grade, *one_way, status=3)
    assay(*grade, *one_way, "--tls-ca", "stranger.pem", status=3)

    mutual = "--server", serve(*host, *trust).address, *trust
    assert assay.json(*grade, *mutual, *site)["caller"] == "site"
    assay(*grade, *mutual, status=3)
    assay(*grade, *mutual, *stranger, status=3)

    tokens = write_tokens(tmp_path / "tokens")
    both = "--server", serve(*host, *trust, "--tokens", tokens).address, *trust, *site
    assay(*grade, *both, status=2)
    assay(*grade, *both, "--token-file", assay.file("token", token("root")))

    for files, cause in [
        (host[:2], "both --tls-cert and --tls-key"),
        (host[:2] + site[2:], "is not the key of"),
        (("--tls-cert", "in", *host[2:]), "no certificate in PEM form"),
        ((*host[:3], Path("missing")), "No such file"),
        (trust, "a server needs --tls-cert"),
    ]:
        assay("serve", "--listen", "127.0.0.1:0", *files, status=2)
        assert cause in assay.stderr
