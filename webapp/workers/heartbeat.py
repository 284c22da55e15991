"""The thread that keeps a worker's lease while it compiles or evolves, and ends it if it hangs."""

import logging
import os
import socket
import sys
import threading
import traceback

from django.conf import settings
from django.db.models.functions import Now

from webapp.workers.models import Worker
from webapp.workers.periodic import repeat
from webapp.workers.shift import Shift

logger = logging.getLogger(__name__)

STUCK = 75  # the exit status of a worker that gave up on a task


def start_beating(shift: Shift) -> None:
    interval = settings.LEASE_SECONDS / 10
    repeat(lambda: _beat(shift, interval), interval, until=threading.Event())


def _beat(shift: Shift, interval: float) -> None:
    announce(shift)
    lease, step = shift.lease, shift.step
    held = lease is not None and lease.renew()
    if lease is None or step is None or step is not shift.step:
        return
    step.seconds += interval
    if held and step.seconds > settings.GENERATION_DEADLINE_SECONDS:
        step.salvage()
        lease.fail(_hang_report())
        _give_up(f"Run {lease.run} failed: its task hangs.")
    if not held and step.seconds > settings.LEASE_SECONDS:
        _give_up(f"Run {lease.run} is no longer wanted, but its task does not return.")


def announce(shift: Shift) -> None:
    if not Worker.objects.filter(name=shift.name).update(state=shift.state, seen_at=Now()):
        enlist(shift.name, os.getpid(), shift.threads, shift.state)


def enlist(name: str, pid: int, threads: int, state: str = Worker.State.STARTING) -> None:
    """Put a process of this machine on the roster, unless it is there."""
    place = {"host": socket.gethostname(), "pid": pid, "threads": threads}
    worker = Worker(name=name, state=state, seen_at=Now(), **place)
    Worker.objects.bulk_create([worker], ignore_conflicts=True)


def _hang_report() -> str:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    return (
        f"The task hung: one generation took more than {settings.GENERATION_DEADLINE_SECONDS:g} "
        f"seconds.\n\nIt was here:\n{''.join(traceback.format_stack(frame, limit=10))}"
    )


def _give_up(reason: str) -> None:
    """A thread cannot be stopped from outside, so the process ends and is replaced."""
    logger.warning(reason)
    os._exit(STUCK)
