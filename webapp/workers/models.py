"""Who is there to work, and who has had how much of their time."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models.expressions import Combinable
from django.db.models.functions import Now


def seconds_ago(seconds: float) -> Combinable:
    """A moment by the database's clock, the only one that all machines agree on."""
    return Now() - timedelta(seconds=seconds)


class WorkerQuerySet(models.QuerySet["Worker"]):
    def live(self) -> WorkerQuerySet:
        return self.filter(seen_at__gt=seconds_ago(settings.LEASE_SECONDS))

    def ready(self) -> WorkerQuerySet:
        return self.live().filter(state=Worker.State.READY)


class Worker(models.Model):
    """A worker process, which renews `seen_at` for as long as it lives."""

    class State(models.TextChoices):
        STARTING = "starting"
        COMPILING = "compiling"
        READY = "ready"

    name = models.CharField(max_length=100, primary_key=True)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.STARTING)
    threads = models.PositiveSmallIntegerField(default=1)
    started_at = models.DateTimeField(auto_now_add=True)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    class Meta:
        ordering = ["host", "pid"]

    def __str__(self) -> str:
        return f"{self.host}, process {self.pid}"


class Usage(models.Model):
    """The worker time that an experiment has had lately, by which the queue takes turns."""

    experiment = models.OneToOneField("experiments.Experiment", models.CASCADE, primary_key=True)
    seconds = models.FloatField()
    measured_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s"
