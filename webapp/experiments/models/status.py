"""The states of a run, and how those of its runs make an experiment's."""

from collections.abc import Mapping

from django.db import models


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


# Those that will change without anybody's help, so a page keeps polling.
ACTIVE = (Status.QUEUED, Status.RUNNING)
UNFINISHED = (*ACTIVE, Status.PAUSED)
WAITING = {"status": Status.QUEUED, "sent_at": None}
"""The columns of a queued run for which no message is in the broker."""

# An experiment has the first of these that any of its runs has. So it is "finished" even if some
# runs crashed, which are counted apart, and "failed" only if no run did better.
PRECEDENCE = (
    Status.RUNNING,
    Status.QUEUED,
    Status.PAUSED,
    Status.CANCELLED,
    Status.FINISHED,
    Status.FAILED,
)


def overall_status(counts: Mapping[str, int]) -> Status:
    return next((status for status in PRECEDENCE if counts.get(status)), Status.FINISHED)
