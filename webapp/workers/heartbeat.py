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
from webapp.workers.shift import Shift

logger = logging.getLogger(__name__)

STUCK = 75  # the exit status of a worker that gave up on a task


def beat(shift: Shift) -> None:
    announce(shift)
    lease = shift.lease
    if lease is None:
        return
    held, seconds = lease.renew(), shift.seconds_in_step
    if shift.lease is not lease:
        return
    if held and seconds > settings.GENERATION_DEADLINE_SECONDS:
        lease.fail(_hang_report())
        _give_up(f"Run {lease.run} failed: its task hangs.")
    if not held and seconds > settings.LEASE_SECONDS:
        _give_up(f"Run {lease.run} is no longer wanted, but its task does not return.")


def announce(shift: Shift) -> None:
    news = {"state": shift.state, "seen_at": Now()}
    if not Worker.objects.filter(name=shift.name).update(**news):
        place = {"host": socket.gethostname(), "pid": os.getpid(), "threads": shift.threads}
        Worker.objects.bulk_create(
            [Worker(name=shift.name, **place, **news)], ignore_conflicts=True
        )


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
