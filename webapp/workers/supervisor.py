"""Keeping worker processes alive, and running recovery beside them."""

import logging
import os
import select
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from webapp.workers import process
from webapp.workers.heartbeat import STUCK, enlist
from webapp.workers.periodic import repeat
from webapp.workers.recovery import recover, retire, retire_vanished

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
# A frozen worker loses its run when the lease ends, and its life this much later.
REPRIEVE_SECONDS = 5.0
# A worker that cannot even start is not tried more often than this.
SHORTEST_LIFE_SECONDS = 2.0
LIBRARY_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def supervising(workers: int, threads: int) -> Iterator[None]:
    """Run that many workers. On leaving, each saves its checkpoint and stops."""
    stopping = threading.Event()
    retire_vanished()
    keepers = [threading.Thread(target=_keep, args=[threads, stopping]) for _ in range(workers)]
    try:
        for keeper in keepers:
            keeper.start()
        repeat(recover, min(1.0, settings.LEASE_SECONDS / 10), until=stopping)
        yield
    finally:
        stopping.set()
        for keeper in filter(threading.Thread.is_alive, keepers):
            keeper.join()


def _keep(threads: int, stopping: threading.Event) -> None:
    """Keep one place filled."""
    while not stopping.is_set():
        name, born = uuid.uuid4().hex, time.monotonic()
        try:
            fate = _live(name, threads, stopping)
            if fate:
                logger.warning("A worker %s. Starting another.", fate)
            retire(name, fate)
        except (OSError, DatabaseError) as error:
            logger.warning("A worker could not be replaced cleanly: %s", error)
        connection.close()
        stopping.wait(born + SHORTEST_LIFE_SECONDS - time.monotonic())


def _live(name: str, threads: int, stopping: threading.Event) -> str:
    """Start a worker and wait for its end. Return how it died, or "" if it was told to stop."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb", buffering=0) as pulse:
        try:
            child = subprocess.Popen(
                # -P: a folder called `webapp` where the lab was started must not shadow ours.
                [sys.executable, "-P", "-m", process.__name__, name, str(threads), str(writing)],
                env=os.environ | dict.fromkeys(LIBRARY_THREADS, str(threads)),
                stdin=subprocess.DEVNULL,
                pass_fds=[writing],
                # Out of reach of the terminal's Ctrl-C, and in one group with what it starts.
                # In a session of its own, Linux would not weigh its niceness against ours.
                process_group=0,
            )
        finally:
            os.close(writing)
        try:
            # Until the worker has loaded Django, the pages would say that there is none.
            with suppress(DatabaseError):
                enlist(name, child.pid, threads)
            connection.close()
            silence = 0.0  # counted in ticks, so that a machine's sleep does not count
            while child.poll() is None:
                if stopping.is_set():
                    child.terminate()
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(process.GRACE_SECONDS)
                    return ""
                heard = select.select([pulse], [], [], 0)[0] and pulse.read(1024)
                silence = 0.0 if heard else silence + TICK_SECONDS
                if silence > settings.LEASE_SECONDS + REPRIEVE_SECONDS:
                    return "stopped answering"
                stopping.wait(TICK_SECONDS)
            return _fate(child.returncode)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


def _fate(status: int) -> str:
    if status == STUCK:
        return "was stuck in a task"
    if status == -signal.SIGKILL:
        return "was killed, perhaps for want of memory"
    if status < 0:
        return f"crashed ({signal.strsignal(-status)})"
    return f"exited with status {status}"
