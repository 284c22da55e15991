"""Pausing, resuming, cancelling, retrying and deleting.

Each takes an experiment or one run, changes the runs that it applies to and says how many those
were, so doing it twice is harmless. A worker notices within half a second, at its next write.
"""

from django.db import transaction
from django.db.models import QuerySet

from webapp.accounts.limits import check_limits
from webapp.experiments.models import ACTIVE, UNFINISHED, Experiment, Run, Status
from webapp.workers.leases import ended
from webapp.workers.queue import dispatch_on_commit

# SQLite has one writer at a time, so a large deletion lets the workers in between its batches.
DELETE_BATCH = 200


def pause(target: Experiment | Run) -> int:
    """The fence stays as it is, so that the worker can still save its checkpoint."""
    return _change(_runs(target).filter(status__in=ACTIVE), status=Status.PAUSED)


def resume(target: Experiment | Run) -> int:
    return _change(_runs(target).filter(status=Status.PAUSED), status=Status.QUEUED)


def cancel(target: Experiment | Run) -> int:
    """Stop for good. The history and the champion so far are kept."""
    return _change(_runs(target).filter(status__in=UNFINISHED), **ended(Status.CANCELLED))


@transaction.atomic
def retry(target: Experiment | Run) -> int:
    """Queue an experiment's crashed runs, or a crashed or cancelled run, from its checkpoint."""
    stopped = [Status.FAILED, Status.CANCELLED] if isinstance(target, Run) else [Status.FAILED]
    runs = _runs(target).filter(status__in=stopped)
    experiment = target.experiment if isinstance(target, Run) else target
    check_limits(experiment.owner, new_runs=runs.count())
    return _change(runs, status=Status.QUEUED, error="", ended_at=None, attempts=0)


def delete(experiment: Experiment) -> None:
    """Its clones and forks hold copies of all that they need, and live on."""
    cancel(experiment)  # From here on, no worker can write to its runs.
    runs = list(experiment.runs.values_list("pk", flat=True))
    for start in range(0, len(runs), DELETE_BATCH):
        Run.objects.filter(pk__in=runs[start : start + DELETE_BATCH]).only("pk").delete()
    experiment.delete()


def _runs(target: Experiment | Run) -> QuerySet[Run]:
    return Run.objects.filter(pk=target.pk) if isinstance(target, Run) else target.runs.all()


def _change(runs: QuerySet[Run], **changes: object) -> int:
    changed = runs.update(**{"sent_at": None} | changes)
    dispatch_on_commit()
    return changed
