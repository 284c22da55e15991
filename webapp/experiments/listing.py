"""Searching, filtering and sorting experiments."""

from typing import Any

from django.db.models import Exists, F, FloatField, OuterRef, Q
from django.db.models.functions import Cast, Lower, NullIf

from webapp.experiments.models import Status, Tag
from webapp.experiments.models.experiment import ExperimentQuerySet

MAX_WORDS = 20

SORTS: dict[str, Any] = {
    "name": Lower("name"),
    "task": F("task"),
    "status": F("status"),
    "runs": sum(F(f"{status}_count") for status in Status.values),
    "solved": Cast("solved_count", FloatField()) / NullIf("finished_count", 0),
    "owner": Lower("owner__username"),
    "launched": F("pk"),
}


def search(
    experiments: ExperimentQuerySet,
    *,
    text: str = "",
    status: str = "",
    task: str = "",
    tag: str = "",
    owner: str = "",
    sort: str = "",
) -> ExperimentQuerySet:
    """Every word of `text` must occur somewhere. `sort` is a key of SORTS, after "-" to descend."""
    found = experiments.with_counts().with_status()
    for word in text.split()[:MAX_WORDS]:
        match = Q(_tagged(name__icontains=word))
        for field in ("name", "notes", "task", "owner__username", "dataset__name"):
            match |= Q(**{f"{field}__icontains": word})
        found = found.filter(match)
    exact = {"status": status, "task": task, "owner__username": owner}
    found = found.filter(**{field: value for field, value in exact.items() if value})
    if tag:
        found = found.filter(_tagged(name=tag))
    if key := SORTS.get(sort.removeprefix("-")):
        direction = key.desc if sort.startswith("-") else key.asc
        return found.order_by(direction(nulls_last=True), "-pk")
    return found.order_by("-pk")


def _tagged(**lookup: str) -> Exists:
    return Exists(Tag.objects.filter(experiment=OuterRef("pk"), **lookup))
