"""A worker's right to write to a run.

A claim raises the run's fence, and so do a cancellation and a recovery. Every write first updates
the run's row where the fence is still its own, in the same transaction. So a worker that has lost
its run, however long it was frozen, can store nothing more.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.functions import Coalesce, Now

from webapp.experiments.models import Run, Status

MAX_ERROR_LENGTH = 10_000


class LeaseLost(Exception):
    """The run was cancelled, deleted or given to another worker."""


@dataclass(frozen=True)
class Lease:
    run: int
    fence: int

    def renew(self) -> bool:
        return bool(self._row().update(lease_renewed_at=Now()))

    @contextmanager
    def writing(self, **changes: Any) -> Iterator[None]:
        """A transaction that changes the run's row, and whatever is written inside it."""
        with transaction.atomic():
            if not self._row().update(lease_renewed_at=Now(), **changes):
                raise LeaseLost
            yield

    def is_wanted(self) -> bool:
        """False once the run has been paused."""
        return self._row().filter(status=Status.RUNNING).exists()

    def release(self) -> None:
        self._row().update(**released())

    def fail(self, error: str) -> None:
        self._row().update(**failed(error))

    def _row(self) -> QuerySet[Run]:
        return Run.objects.filter(pk=self.run, fence=self.fence)


def claim(run_id: int, worker: str) -> Run | None:
    """Take the run. None if the message was a duplicate, or the run is no longer wanted."""
    rows = Run.objects.filter(pk=run_id)
    with transaction.atomic():
        taken = rows.filter(status=Status.QUEUED, sent_at__isnull=False).update(
            status=Status.RUNNING,
            sent_at=None,
            worker=worker,
            fence=F("fence") + 1,
            lease_renewed_at=Now(),
            started_at=Coalesce("started_at", Now()),
        )
        return rows.select_related("experiment", "variant").get() if taken else None


def released() -> dict[str, Any]:
    """The changes that put a run back in the queue, unless it has been paused meanwhile."""
    status = Case(When(status=Status.RUNNING, then=Value(Status.QUEUED.value)), default="status")
    return {"status": status, "worker": "", "fence": F("fence") + 1}


def ended(status: Status) -> dict[str, Any]:
    return released() | {"status": status, "sent_at": None, "ended_at": Now()}


def failed(error: str) -> dict[str, Any]:
    # The text is a task's own, and PostgreSQL stores neither NUL nor a lone surrogate.
    text = error[:MAX_ERROR_LENGTH].replace("\0", "").encode(errors="replace").decode()
    return ended(Status.FAILED) | {"error": text}
