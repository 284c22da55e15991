"""Putting right what a fault has left behind. Every supervisor does this once a second."""

import logging
import os
import socket

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from webapp.experiments.models import Run, Status
from webapp.workers.leases import failed, released
from webapp.workers.models import Worker, seconds_ago
from webapp.workers.queue import dispatch

logger = logging.getLogger(__name__)

# A run that outlives this many workers without reaching a checkpoint is what kills them.
MAX_ATTEMPTS = 5


def recover() -> None:
    """Requeue runs whose lease has expired, resend lost messages and forget dead workers."""
    expiry = seconds_ago(settings.LEASE_SECONDS)
    _take_back(_running().filter(lease_renewed_at__lt=expiry), "stopped answering")
    # Messages go only to idle workers, so one that nobody has taken by now is lost.
    lost = Run.objects.filter(sent_at__lt=seconds_ago(settings.LEASE_SECONDS / 5))
    # Reading first spares an idle lab any write, and SQLite its lock.
    if lost.exists():
        lost.update(sent_at=None)
    dead = Worker.objects.filter(seen_at__lt=expiry)
    if dead.exists():
        dead.delete()
    dispatch()


def retire(worker: str, fate: str = "") -> None:
    """A worker's process is known to have ended, so its run need not wait for the lease.

    `fate` says how it died. Without one it was told to stop, and its run is not to blame.
    """
    held = _running().filter(worker=worker)
    if fate:
        _take_back(held, fate)
    else:
        held.update(**released())
    Worker.objects.filter(name=worker).delete()


def retire_vanished() -> None:
    """Retire this machine's workers that went down together with their supervisor."""
    for name, pid in Worker.objects.filter(host=socket.gethostname()).values_list("name", "pid"):
        try:
            os.kill(pid, 0)
        except ProcessLookupError, PermissionError:
            retire(name, "went down with its lab")


def _running() -> QuerySet[Run]:
    return Run.objects.filter(status=Status.RUNNING)


def _take_back(runs: QuerySet[Run], fate: str) -> None:
    for pk, fence, attempts in runs.values_list("pk", "fence", "attempts"):
        if attempts + 1 < MAX_ATTEMPTS:
            changes, outcome = released(), "goes back to the queue"
        else:
            cause = f"{MAX_ATTEMPTS} workers in a row died on this run. The last one {fate}."
            changes, outcome = failed(cause), "has failed"
        with transaction.atomic():
            # A row that is locked is being written to, or will be free at the next round.
            row = runs.filter(pk=pk, fence=fence)
            if row.select_for_update(skip_locked=True).values_list("pk"):
                row.update(attempts=F("attempts") + 1, **changes)
                logger.warning("Run %d %s: its worker %s.", pk, outcome, fate)
