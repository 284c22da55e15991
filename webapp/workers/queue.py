"""The fair queue. It lives in the database, and the broker holds one message per idle worker.

A free worker goes to the person with the fewest runs under way and, of those, to the one who has
had the least worker time lately. The same rule chooses among a person's experiments. Within an
experiment, runs go in the order of their seeds, so that its variants advance together.
"""

import logging
import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from webapp.accounts.limits import running_caps
from webapp.experiments.models import WAITING, Experiment, Run, Status
from webapp.workers.models import Usage, Worker

logger = logging.getLogger(__name__)

# The time constant with which past use is forgotten.
MEMORY = timedelta(seconds=10)
FORGOTTEN_AFTER = 10 * MEMORY


@dataclass(frozen=True)
class Entry:
    experiment: int
    owner: int


class Line:
    """The experiments that wait for a worker, and what decides their order."""

    def __init__(self) -> None:
        fields = ("experiment_id", "experiment__owner_id")
        runs = Run.objects.order_by()
        busy = runs.filter(status=Status.RUNNING).values_list(*fields)
        sent = runs.filter(sent_at__isnull=False).values_list(*fields)
        self.under_way = Counter(Entry(*row) for row in busy.union(sent, all=True).order_by())
        waiting = Experiment.objects.waiting().order_by().values_list("pk", "owner_id")
        self.waiting = {Entry(*row) for row in waiting}
        self.used: dict[Entry, float] = {}
        if len(self.waiting | set(self.under_way)) > 1:
            recent = Usage.objects.filter(measured_at__gt=timezone.now() - FORGOTTEN_AFTER)
            for *entry, seconds, at in recent.values_list(*fields, "seconds", "measured_at"):
                self.used[Entry(*entry)] = _faded(seconds, at)

    def next_up(self) -> Entry | None:
        """The experiment that a free worker takes, if any has an owner who may hold one more."""
        busy = self._busy()
        for entry in self.in_order():
            held = busy[entry.owner]
            if not held or held < self._caps.get(entry.owner, math.inf):
                return entry
        return None

    def in_order(self) -> list[Entry]:
        busy = self._busy()
        used: defaultdict[int, float] = defaultdict(float)
        for entry, seconds in self.used.items():
            used[entry.owner] += seconds
        return sorted(
            self.waiting,
            key=lambda entry: (
                busy[entry.owner],
                used[entry.owner],
                self.under_way[entry],
                self.used.get(entry, 0.0),
                entry.experiment,
            ),
        )

    def _busy(self) -> Counter[int]:
        return Counter(entry.owner for entry in self.under_way.elements())

    @cached_property
    def _caps(self) -> dict[int, int]:
        return running_caps({entry.owner for entry in self.waiting})


def dispatch() -> None:
    """Send a message for each idle worker. Any process may call this at any time."""
    workers = Worker.objects.ready().count()
    if not workers:
        return
    line = Line()
    while line.under_way.total() < workers and (entry := line.next_up()):
        runs = _waiting_runs().filter(experiment=entry.experiment)
        run = runs.order_by("seed", "pk").values_list("pk", flat=True).first()
        if run is None:
            line.waiting.remove(entry)
        elif runs.filter(pk=run).update(sent_at=Now()):
            line.under_way[entry] += 1
            send(run)
        else:  # Another process is dispatching too.
            line = Line()


def dispatch_on_commit() -> None:
    # If this fails, the caller's work is saved all the same, and recovery dispatches it.
    transaction.on_commit(dispatch, robust=True)


def send(run: int) -> None:
    from webapp.site.celery import app

    try:
        app.send_task("work_on_run", [run], ignore_result=True)
    except Exception as error:  # Each broker has errors of its own, and recovery sends it again.
        logger.warning("The broker took no message, so run %d waits: %s", run, error)


def record_use(experiment: int, seconds: float) -> None:
    usage = Usage.objects.filter(experiment=experiment)
    if before := usage.values_list("seconds", "measured_at").first():
        usage.update(seconds=_faded(*before) + seconds, measured_at=timezone.now())
    else:
        first = Usage(experiment_id=experiment, seconds=seconds, measured_at=timezone.now())
        Usage.objects.bulk_create([first], ignore_conflicts=True)


def must_give_way(run: Run) -> bool:
    """Whether the worker of this running run is due to another experiment."""
    line = Line()
    own = Entry(run.experiment_id, run.experiment.owner_id)
    line.under_way[own] -= 1
    line.waiting.add(own)
    return line.next_up() != own


def queue_places() -> dict[int, int]:
    """By experiment id, its place in the line from 1. Only those with waiting runs are in it."""
    return {entry.experiment: place for place, entry in enumerate(Line().in_order(), start=1)}


def queue_position(run: Run) -> int | None:
    """A queued run's position from 1: its experiment's place, plus that one's runs before it."""
    if run.status != Status.QUEUED:
        return None
    if run.sent_at:
        return 1
    earlier = Q(seed__lt=run.seed) | Q(seed=run.seed, pk__lt=run.pk)
    before = _waiting_runs().filter(earlier, experiment=run.experiment_id).count()
    return queue_places().get(run.experiment_id, 1) + before


def _waiting_runs() -> QuerySet[Run]:
    return Run.objects.filter(**WAITING).order_by()


def _faded(seconds: float, measured_at: datetime) -> float:
    return seconds * math.exp(-max((timezone.now() - measured_at) / MEMORY, 0))
