"""Talks to a server's HTTP address with the standard library's client."""

import base64
import http.client
import json
import socket
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from harness import PATIENCE

HTTP = "--http", "127.0.0.1:0"
C, CPP, JAVA, NODE, PYTHON, BASH, TEXT, EXECUTABLE, MULTI_FILE = 50, 54, 62, 63, 71, 46, 43, 44, 89


def b64(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


@dataclass
class Response:
    code: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def expect(self, code):
        assert self.code == code, self.body[:1000]
        return self.json


def response_on(connection, verb="GET"):
    """Reads one from a socket."""
    response = http.client.HTTPResponse(connection, method=verb)
    response.begin()
    return Response(response.status, response.headers, response.read())


class Http:
    def __init__(self, server, token=None, tls=None):
        self.server = server
        self.address = urlsplit(server.url).hostname, urlsplit(server.url).port
        self.headers = {"X-Auth-Token": token} if token else {}
        self.tls = tls

    def __call__(self, line, body=None, headers=None, **query):
        """`line` is such as "GET /about". A body that is not bytes goes as JSON."""
        verb, path = line.split()
        headers = self.headers | (headers or {})
        if isinstance(body, dict | list):
            body = json.dumps(body).encode()
            headers.setdefault("Content-Type", "application/json")
        connection = http.client.HTTPConnection(*self.address)
        connection.sock = self.connect()
        try:
            connection.request(verb, path + "?" * bool(query) + urlencode(query), body, headers)
            response = connection.getresponse()
            return Response(response.status, response.headers, response.read())
        finally:
            connection.close()

    def connect(self, start=b""):
        connection = socket.create_connection(self.address, PATIENCE)
        if self.tls:
            connection = self.tls.wrap_socket(connection, server_hostname=self.address[0])
        connection.sendall(start)
        return connection

    def start(self, line, body):
        """Sends a request, and returns its socket."""
        body = json.dumps(body).encode()
        return self.connect(head(line, f"Content-Length: {len(body)}") + body)

    def submit(self, source, language=PYTHON, **fields):
        body = {"source_code": source, "language_id": language} | fields
        return self("POST /submissions", body).expect(201)["token"]

    def run(self, source, language=PYTHON, **fields):
        body = {"source_code": source, "language_id": language} | fields
        return self("POST /submissions", body, wait="true", fields="*").expect(201)


def head(line, *headers):
    lines = f"{line} HTTP/1.1", "Host: localhost", "Content-Type: application/json", *headers
    return "".join(line + "\r\n" for line in (*lines, "")).encode()
