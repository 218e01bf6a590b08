"""Judge0's callback_url, against receivers on loopback."""

import json
import queue
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from credentials import certify
from http_client import HTTP, TEXT, Http

from harness import PATIENCE, wait_until


class Receiver(ThreadingHTTPServer):
    """Answers with the codes in `script`, and then with 200."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}/done?key=hush"
        self.script = []
        self.requests = queue.Queue()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def next(self):
        return self.requests.get(timeout=PATIENCE)


class Handler(BaseHTTPRequestHandler):
    def do_PUT(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(self.server.script.pop(0) if self.server.script else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.server.requests.put((self.path, self.headers["Content-Type"], body))


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server
        server.shutdown()


def logged(server, event):
    lines = map(json.loads, server.log.read_text().split("\n")[:-1])
    return [line for line in lines if line["event"] == event]


def test_the_result_is_put_in_base64(serve, receiver):
    api = Http(serve(*HTTP, "--callback-host", receiver.host))
    token = api.submit("hello", TEXT, callback_url=receiver.url)
    path, kind, body = receiver.next()
    assert (path, kind, body["stdout"]) == ("/done?key=hush", "application/json", "aGVsbG8=\n")
    assert body == api(f"GET /submissions/{token}", base64_encoded="true").json
    assert api("GET /config_info").json["enable_callbacks"]
    wait_until(lambda: logged(api.server, "callback_sent"))
    assert "hush" not in api.server.log.read_text()


def test_retries_survive_a_restart(serve_on_each, receiver):
    flags = *HTTP, "--callback-host", "127.0.0.1"
    receiver.script = [503] * 1000
    first = Http(serve_on_each(*flags, languages="text"))
    token = first.submit("a", TEXT, callback_url=receiver.url)
    wait_until(lambda: logged(first.server, "callback_delayed"))
    first.server.kill()
    receiver.script = []
    second = serve_on_each(*flags, slots=0)
    (sent,) = wait_until(lambda: logged(second, "callback_sent"))
    assert sent["tries"] > 1
    assert {receiver.next()[2]["token"] for _ in range(2)} == {token}


@pytest.mark.parametrize("code", [307, 404])
def test_a_redirect_or_a_refusal_is_final(serve, receiver, code):
    receiver.script = [code]
    api = Http(serve(*HTTP, "--callback-host", receiver.host))
    api.submit("a", TEXT, callback_url=receiver.url)
    (failed,) = wait_until(lambda: logged(api.server, "callback_failed"))
    assert (failed["code"], failed["tries"], receiver.requests.qsize()) == (code, 1, 1)


def test_only_listed_hosts_are_called(serve, receiver):
    with Receiver() as other:
        waiting = Http(serve(*HTTP, "--slots", "0", "--callback-host", other.host))
        waiting.submit("a", TEXT, callback_url=other.url)
        waiting.server.stop()

        api = Http(serve(*HTTP, "--callback-host", receiver.host))
        for url in other.url, f"http://{receiver.host}@{other.host}/":
            body = {"source_code": "a", "language_id": TEXT, "callback_url": url}
            assert api("POST /submissions", body).expect(422) == {
                "callback_url": [f"setting callback to {other.host} is not allowed"]
            }
        (delayed, *_) = wait_until(lambda: logged(api.server, "callback_delayed"))
        assert "not allowed" in delayed["error"] and other.requests.empty()
        other.shutdown()


def test_an_https_receiver_needs_a_trusted_certificate(serve, tmp_path):
    certify(tmp_path, "authority")
    certify(tmp_path, "receiver", "authority")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "receiver.pem", tmp_path / "receiver.key")
    with Receiver(tls) as receiver:
        flags = *HTTP, "--callback-host", receiver.host
        api = Http(serve(*flags))
        token = api.submit("a", TEXT, callback_url=receiver.url)
        wait_until(lambda: logged(api.server, "callback_delayed"))
        api.server.stop()
        assert receiver.requests.empty()
        serve(*flags, "--callback-ca", tmp_path / "authority.pem")
        assert receiver.next()[2]["token"] == token
        receiver.shutdown()
