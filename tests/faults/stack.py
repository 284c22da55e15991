"""A real lab with its database and broker, and the faults that can be done to it."""

import os
import resource
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from celery import Celery

from tests.lab import Lab, wait_for

PLUGIN = Path(__file__).with_name("plugin")
# The faults of both stacks, and those that only the shared one can have.
FAULTS = [
    "kill_worker",
    "freeze_worker",
    "duplicate_messages",
    "lose_messages",
    "damage_checkpoint",
    "fill_disk",
    "kill_lab",
]
SERVER_FAULTS = ["restart_redis", "restart_postgres"]


class Stack(Lab):
    """The embedded stack or, given the two servers, the shared one."""

    def __init__(self, folder, postgres=None, redis=None, workers=2, **environment):
        self.postgres, self.redis = postgres, redis
        self.brake = Path(folder).with_name("brake")
        if postgres:
            environment |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        super().__init__(
            folder, workers, PYTHONPATH=str(PLUGIN), BRAKE_FILE=self.brake, **environment
        )

    def held(self):
        """(run, fence, process id) of a running run, once there is one."""
        return self.until(
            lambda: self.sql(
                "SELECT id, fence, pid FROM experiments_run JOIN workers_worker ON worker = name "
                "WHERE status = 'running' ORDER BY random()"
            )
        )[0]

    def wait_until_all_are_ready(self):
        """By process id, since the row of a worker that was killed may still be there."""
        ready = "SELECT pid FROM workers_worker WHERE state = 'ready'"
        self.until(
            lambda: len({pid for (pid,) in self.sql(ready)} & {*self.children()}) == self.workers
        )

    def wait_until_all_work(self):
        """A worker that lives but takes no run would otherwise hide behind the others."""
        busy = "SELECT DISTINCT worker FROM experiments_run WHERE status = 'running'"
        self.until(lambda: len(self.sql(busy)) == self.workers)

    def value(self, column, run):
        return self.sql(f"SELECT {column} FROM experiments_run WHERE id = {run}")[0][0]

    def kill_worker(self):
        self._signal(self.held()[2], signal.SIGKILL)

    def freeze_worker(self):
        """Until its run has been taken from it. Then it wakes and tries to carry on."""
        run, fence, pid = self.held()
        self._signal(pid, signal.SIGSTOP)
        self.until(lambda: self.value("fence", run) > fence)
        self._signal(pid, signal.SIGCONT)

    def kill_lab(self):
        self.kill()
        self.start()

    def duplicate_messages(self):
        runs = self.sql("SELECT id FROM experiments_run ORDER BY status = 'running' DESC LIMIT 3")
        with self._celery() as app:
            for (run,) in runs * 3:
                app.send_task("work_on_run", [run], queue="neatlab")

    def lose_messages(self):
        """Wipe the broker, and leave a run marked as sent, just as a lost message leaves it."""
        run = self._paused()
        with self._celery() as app, app.connection_for_write() as connection:
            connection.default_channel.queue_purge("neatlab")
        self.sql(
            "UPDATE experiments_run SET status = 'queued', sent_at = CURRENT_TIMESTAMP "
            f"WHERE id = {run} AND status = 'paused'"
        )

    def damage_checkpoint(self):
        run = self._paused()
        self.sql(
            "UPDATE experiments_checkpoint SET data = substr(data, 1, length(data) / 2) "
            f"WHERE run_id = {run}"
        )
        self.api("POST", f"/api/runs/{run}/resume")

    def fill_disk(self):
        """For a while, the processes that write the database may write no byte to any file."""
        if self.postgres:
            server = self.postgres.process
            found = subprocess.check_output(["pgrep", "-P", str(server.pid)])
            pids = [server.pid, *map(int, found.split())]
            limit = ["prlimit", "--fsize=0:", "--pid"]
            for pid in pids:
                subprocess.run([*limit, str(pid)], user=self.postgres.user, capture_output=True)
            # PostgreSQL stops when it cannot write its log. Somebody makes room and starts it.
            wait_for(lambda: server.poll() is not None)
            self.postgres.start()
        else:
            pids = [self.process.pid, *self.children()]
            for size in (0, resource.RLIM_INFINITY):
                for pid in {*pids, *self.children()}:
                    with suppress(ProcessLookupError):
                        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
                time.sleep(1.5 if size == 0 else 0)

    def restart_redis(self):
        """While it is away, a worker cannot acknowledge a message, nor the server send one."""
        self.held()
        self.redis.crash()
        run = self._paused()
        self.api("POST", f"/api/runs/{run}/resume")
        self.redis.start()

    def restart_postgres(self):
        self.postgres.crash()
        self.postgres.start()

    def _paused(self):
        run = self.held()[0]
        self.api("POST", f"/api/runs/{run}/pause")
        self.until(lambda: not self.value("worker", run))
        return run

    def _signal(self, pid, number):
        # A row can outlive its worker, whose process id may by now be somebody else's.
        if pid in self.children():
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def _celery(self):
        if self.redis:
            return Celery(broker=self.redis.url, set_as_current=False)
        app = Celery(broker="filesystem://localhost", set_as_current=False)
        app.conf.broker_transport = "webapp.workers.folder_broker:Transport"
        app.conf.broker_transport_options = {"folder": str(self.folder / "broker")}
        return app
