"""What a user launches: one task, one or more variants, repeated over seeds and folds."""

from collections import Counter
from functools import cached_property, reduce
from operator import or_
from typing import Any

from django.db import models
from django.db.models import Case, Count, Exists, OuterRef, Q, Subquery, Value, When
from django.db.models.expressions import RawSQL
from django.urls import reverse

import neatcore
from webapp.accounts.models import Owned
from webapp.experiments.models.run import Run
from webapp.experiments.models.status import ACTIVE, PRECEDENCE, WAITING, Status, overall_status


def _runs(**conditions: Any) -> models.QuerySet[Run]:
    return Run.objects.filter(experiment=OuterRef("pk"), **conditions).order_by()


def _count_runs(**conditions: Any) -> Subquery:
    # Grouping by a constant leaves no GROUP BY, so no run gives 0 instead of no row.
    return Subquery(_runs(**conditions).values(all=Value(1)).annotate(n=Count("*")).values("n"))


def _has_a_run(**constants: Status | None) -> Q:
    """Hop along the index from one experiment to the next: DISTINCT would read each waiting run."""
    condition = " AND ".join(
        f"{column} = '{value}'" if value else f"{column} IS NULL"
        for column, value in constants.items()
    )
    first = f"SELECT min(experiment_id) FROM {Run._meta.db_table} WHERE {condition}"
    hops = f"""
        WITH RECURSIVE found (experiment) AS (
            {first}
            UNION ALL
            SELECT ({first} AND experiment_id > experiment) FROM found WHERE experiment IS NOT NULL
        )
        SELECT experiment FROM found WHERE experiment IS NOT NULL"""
    return Q(pk__in=RawSQL(hops, []))


class ExperimentQuerySet(models.QuerySet["Experiment"]):
    def with_counts(self) -> ExperimentQuerySet:
        """Fetch `counts`, `solved_count` and all that follows from them in the same query."""
        return self.annotate(
            solved_count=_count_runs(status=Status.FINISHED, solved=True),
            **{f"{status}_count": _count_runs(status=status) for status in Status.values},
        )

    def with_status(self) -> ExperimentQuerySet:
        """Let the database filter and sort by `status`."""
        cases = [When(Exists(_runs(status=status)), Value(status.value)) for status in PRECEDENCE]
        return self.annotate(status=Case(*cases, default=Value(Status.FINISHED.value)))

    def active(self) -> ExperimentQuerySet:
        return self.filter(reduce(or_, (_has_a_run(status=status) for status in ACTIVE)))

    def waiting(self) -> ExperimentQuerySet:
        return self.filter(_has_a_run(**WAITING))


class Experiment(Owned):
    name = models.CharField(max_length=200)
    task = models.CharField(max_length=200)
    # Text, because PostgreSQL's JSON type would reorder the keys of a sweep.
    spec_json = models.TextField()
    dataset = models.ForeignKey(
        "datasets.Dataset", models.PROTECT, null=True, blank=True, related_name="experiments"
    )
    notes = models.TextField(blank=True)
    # The experiment that this one is a clone or a fork of.
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="children"
    )
    # The name of the paper's result that it was launched to reproduce.
    reproduction = models.CharField(max_length=50, blank=True)
    # Chosen by the form or the script, so that sending the same launch twice launches once.
    launch_key = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ExperimentQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["owner", "launch_key"],
                condition=~models.Q(launch_key=""),
                name="one_launch_per_key",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    @property
    def spec(self) -> neatcore.Spec:
        return neatcore.Spec.model_validate_json(self.spec_json)

    @spec.setter
    def spec(self, spec: neatcore.Spec) -> None:
        self.spec_json = spec.model_dump_json()

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number of runs in each status. For a list, use `with_counts()`."""
        if hasattr(self, "queued_count"):
            return {status: getattr(self, f"{status}_count") for status in Status.values}
        return {
            status: self._tally[status, False] + self._tally[status, True]
            for status in Status.values
        }

    @cached_property
    def solved_count(self) -> int:
        return self._tally[Status.FINISHED, True]

    @cached_property
    def _tally(self) -> Counter[tuple[str, bool]]:
        """One query, so that no run finishes between the two counts."""
        found = self.runs.order_by().values_list("status", "solved").annotate(n=Count("*"))
        return Counter({(status, solved): count for status, solved, count in found})

    @cached_property
    def status(self) -> str:
        return overall_status(self.counts).value

    @property
    def run_count(self) -> int:
        return sum(self.counts.values())

    @property
    def ended_count(self) -> int:
        return sum(self.counts[end] for end in (Status.FINISHED, Status.FAILED, Status.CANCELLED))

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE


class Variant(models.Model):
    """A method with every setting and task option resolved, so later defaults cannot change it."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="variants")
    name = models.TextField()
    method = models.CharField(max_length=50)
    settings = models.JSONField()
    options = models.JSONField()
    folds = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Tag(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=40, db_index=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["experiment", "name"], name="tag_once")]

    def __str__(self) -> str:
        return self.name
