"""A real lab in processes of its own, for the tests and the benchmarks to drive."""

import json
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).parents[1]
NEATLAB = [sys.executable, "-m", "webapp.site.cli"]
# Long enough for a cold compile on a loaded machine. Nothing that passes waits this long.
PATIENCE = 300

open_url = build_opener(ProxyHandler({})).open


def wait_for(condition, seconds=PATIENCE, explain=lambda: ""):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s. {explain()}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Lab:
    """`neatlab serve` on a folder. `environment` adds variables such as DATABASE_URL."""

    def __init__(self, folder, workers=1, **environment):
        self.folder, self.workers, self.port = Path(folder), workers, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder.with_name(f"{self.folder.name}.log")
        paths = [str(ROOT), *filter(None, [environment.pop("PYTHONPATH", "")])]
        self.environment = {
            **os.environ,
            "NEATLAB_DATA_DIR": str(folder),
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "PYTHONPATH": os.pathsep.join(paths),
            **{name: str(value) for name, value in environment.items()},
        }
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        links = len(self.links())
        self.process = self.spawn(
            "serve", "--no-browser", "--port", self.port, "--workers", self.workers
        )
        self.until(lambda: len(self.links()) > links)
        return self

    def stop(self):
        """Press Ctrl-C, and return the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        """`kill -9` of the server and its workers."""
        workers = self.children()
        for pid in [self.process.pid, *workers]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def children(self):
        """The process ids of the server's own workers."""
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]

    @staticmethod
    def is_alive(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        return state.strip()[:1] not in (b"", b"Z")

    def spawn(self, *arguments, **environment):
        """Start a `neatlab` command on this lab, with its output in the log."""
        with self.log.open("a") as log:
            return subprocess.Popen(
                [*NEATLAB, *map(str, arguments)],
                env=self.environment | environment,
                stdout=log,
                stderr=log,
            )

    def command(self, *arguments, check=True):
        """Run a `neatlab` command on this lab to its end."""
        done = subprocess.run(
            [*NEATLAB, *map(str, arguments)], env=self.environment, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr
        return done

    def shell(self, code):
        """What Python `code` prints when run inside this lab's Django."""
        return self.command("manage", "shell", "-v0", "-c", code).stdout.strip()

    def output(self):
        return self.log.read_text() if self.log.exists() else ""

    def links(self):
        return re.findall(r"^    (http\S+)\n", self.output(), re.MULTILINE)

    def until(self, condition, seconds=PATIENCE):
        """Wait for `condition`, and show the log if it never holds or the lab dies."""

        def holds():
            assert self.process.poll() is None, f"The lab has stopped.\n{self.output()}"
            return condition()

        return wait_for(holds, seconds, self.output)

    def sql(self, statement):
        if url := self.environment["DATABASE_URL"]:
            import psycopg

            connection = psycopg.connect(url)
        else:
            connection = sqlite3.connect(self.folder / "neatlab.sqlite3", timeout=60)
        with closing(connection), connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def sign_in_url(self):
        """A fresh one-time link for the administrator."""
        printed = self.command("sign-in-link").stdout
        return self.url + re.search(r"(?:https?://[^/\s]+)?(/\S+)", printed)[1]

    @cached_property
    def token(self):
        return self.command("token").stdout.strip()

    def new_member(self, name):
        """The API token of a new account."""
        return self.shell(
            "from webapp.accounts.credentials import User, issue_token\n"
            f"print(issue_token(User.objects.create_user({name!r}), 'scripts'))"
        )

    def api(self, method, path, body=None, token=None):
        """Call `path`, such as "/api/experiments", as the administrator."""
        headers = {
            "Authorization": f"Bearer {token or self.token}",
            "Content-Type": "application/json",
        }
        data = None if body is None else json.dumps(body).encode()
        with open_url(Request(self.url + path, data, headers, method=method)) as response:
            return json.loads(response.read() or "null")

    def launch(self, spec, token=None):
        """The id of the new experiment."""
        return self.api("POST", "/api/experiments", spec, token)["id"]

    def wait(self, experiment, seconds=PATIENCE):
        """Wait until none of the experiment's runs is queued or running."""
        active = (
            f"SELECT id FROM experiments_run WHERE experiment_id = {experiment} "
            "AND status IN ('queued', 'running') LIMIT 1"
        )
        self.until(lambda: not self.sql(active), seconds)

    def wait_for_workers(self, count=None):
        self.until(
            lambda: self.api("GET", "/healthz", token="none")["workers"] >= (count or self.workers)
        )
