"""A real PostgreSQL server, and workers."""

import itertools
import subprocess
from pathlib import Path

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
