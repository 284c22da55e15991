"""PostgreSQL and Redis servers of the tests' own, on loopback and in a temporary folder."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.lab import free_port, wait_for


class Server:
    stop_signal = signal.SIGKILL
    user = None

    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="neatlab-server-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), stdout=output, stderr=output, user=self.user, cwd=self.folder
            )
        wait_for(lambda: self.process.poll() is not None or self.answers(), explain=log.read_text)
        assert self.process.poll() is None, log.read_text()

    def crash(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Redis(Server):
    title = "Redis"

    @staticmethod
    def program():
        return shutil.which("redis-server")

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        return [self.program(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Server):
    title = "PostgreSQL"
    stop_signal = signal.SIGQUIT  # It stops without a checkpoint, and recovers as from a crash.
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    @staticmethod
    def program(name="postgres"):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"))
        server = shutil.which("postgres") or (debian and debian[-1])
        return server and str(Path(server).resolve().with_name(name))

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=neatlab", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        subprocess.run(
            [self.program("initdb"), *options, "--no-sync", "data"],
            user=self.user,
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
        )

    def command(self):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [self.program(), *place, *self.tuning]

    # The tests crash the server but never the machine, so they need not wait for the disk.
    tuning = ("-c", "fsync=off")

    def answers(self):
        return self.client("pg_isready", "-d", self.url("postgres"), check=False).returncode == 0

    def url(self, database):
        return f"postgres://neatlab@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"lab_{uuid.uuid4().hex[:8]}"
        self.client("createdb", "--maintenance-db", self.url("postgres"), name)
        return self.url(name)

    def client(self, name, *arguments, check=True):
        return subprocess.run([self.program(name), *arguments], check=check, capture_output=True)
