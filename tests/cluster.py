"""A real PostgreSQL server, and workers."""

import contextlib
import itertools
import socket
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlsplit

from harness import Daemon, Server

SCRATCH_POSTGRES = Path("tools/scratch-postgres").absolute()


def sql(url, text):
    command = ["psql", url, "--no-psqlrc", "--quiet", "-At", "-v", "ON_ERROR_STOP=1"]
    done = subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.PIPE)
    return done.stdout.strip()


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self.names = (f"test_{number}" for number in itertools.count())
        self.start()
        self.password = (folder / "password").read_text().strip()

    def start(self):
        self.url = self.control("start", self.folder)

    def stop(self, mode="fast"):
        self.control("stop", self.folder, mode)

    def control(self, *arguments):
        return subprocess.check_output([SCRATCH_POSTGRES, *arguments], text=True).strip()

    def new_database(self):
        name = next(self.names)
        sql(self.url, f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name


class Cluster:
    """Processes that have nothing in common but a database."""

    def __init__(self, folder, url):
        self.folder = folder
        self.url = url
        self.members = []

    def server(self, *flags, slots=0):
        return self.add(Server, "--slots", str(slots), *flags)

    def worker(self, *flags, languages="c", data=None):
        def start(data, log, *flags):
            return Daemon(data, log, "worker", "judging ", flags)

        return self.add(start, "--slots", "1", "--only-languages", languages, *flags, data=data)

    def add(self, start, *flags, data=None):
        home = self.folder / f"machine-{len(self.members)}"
        home.mkdir()
        self.members.append(
            start(data or home / "data", home / "log", "--database", self.url, *flags)
        )
        return self.members[-1]

    def stop(self):
        for member in self.members:
            member.stop()


class Proxy:
    """Passes connections on to a database on loopback, and misbehaves when told to."""

    def __init__(self, url):
        self.port = urlsplit(url).port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self.port}/", f":{self.listener.getsockname()[1]}/")
        self.is_holding = False
        self.held_marker = None
        self.refusal = None
        self.thawed = threading.Event()
        self.released = threading.Event()
        self.resume()
        threading.Thread(target=self.accept, daemon=True).start()

    def freeze(self):
        """Keeps connections open and takes new ones, but passes nothing on."""
        self.thawed.clear()

    def hold(self, marker):
        """Freezes only the connections on which these bytes appear."""
        self.released.clear()
        self.held_marker = marker

    def refuse(self, marker, reply):
        """Answers a statement that has these bytes in it with `reply`, and hangs up."""
        self.refusal = marker, reply

    def resume(self):
        self.held_marker = self.refusal = None
        self.thawed.set()
        self.released.set()

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                threading.Thread(target=self.connect, args=(client,), daemon=True).start()

    def connect(self, client):
        with client, socket.create_connection(("127.0.0.1", self.port)) as database:
            for end in client, database:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            replies = threading.Thread(target=self.copy, args=(database, client), daemon=True)
            replies.start()
            self.copy(client, database)
            replies.join()

    def copy(self, source, target):
        recent = b""
        with contextlib.suppress(OSError):
            while chunk := source.recv(1 << 16):
                recent = recent[-100:] + chunk  # A marker may span two chunks.
                if not self.thawed.is_set():
                    self.is_holding = True
                    self.thawed.wait()
                if (marker := self.held_marker) and marker in recent:
                    self.is_holding = True
                    self.released.wait()
                if (refusal := self.refusal) and refusal[0] in recent:
                    source.sendall(refusal[1])
                    break
                target.sendall(chunk)
        for end in source, target:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
