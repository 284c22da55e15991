"""The list of experiments, and the list of one experiment's runs."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from webapp.accounts import access
from webapp.experiments.listing import search
from webapp.experiments.models import Experiment, Status, Tag
from webapp.experiments.results.grid import STATES
from webapp.experiments.results.headlines import headlines
from webapp.experiments.views.sorting import columns

_EXPERIMENT_COLUMNS = {
    "name": "Name",
    "task": "Task",
    "status": "State",
    "runs": "Runs",
    "solved": "Result",
    "owner": "Owner",
    "launched": "Launched",
}
_RUN_FIGURES = {
    "evaluations": "Evaluations",
    "generations": "Generations",
    "fitness": "Fitness",
    "test_score": "Test score",
    "hidden_nodes": "Hidden nodes",
    "links": "Links",
    "seconds": "Time",
}
_RUN_COLUMNS = {"seed": "Run", "variant": "Variant", "status": "State", **_RUN_FIGURES}


def _asked(request: HttpRequest, *names: str) -> dict[str, str]:
    # PostgreSQL refuses text with a null character in it.
    return {name: request.GET.get(name, "").replace("\0", "")[:200] for name in names}


@require_GET
def experiment_list(request: HttpRequest) -> HttpResponse:
    readable: Any = access.readable(Experiment, request.user)
    asked = _asked(request, "text", "status", "task", "tag", "owner", "sort")
    found = search(readable, **asked).select_related("owner", "dataset").prefetch_related("tags")
    tags = access.readable(Tag, request.user)
    filters = {
        ("status", "state"): Status.values,
        ("task", "task"): readable.order_by("task").values_list("task", flat=True).distinct(),
        ("tag", "tag"): tags.order_by("name").values_list("name", flat=True).distinct(),
        ("owner", "owner"): readable.order_by("owner__username")
        .values_list("owner__username", flat=True)
        .distinct(),
    }
    page = Paginator(found, 25).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": headlines(page),
        "asked": asked,
        "filtered": any(value for name, value in asked.items() if name != "sort"),
        "filters": [
            (name, word, asked[name], options) for (name, word), options in filters.items()
        ],
        "columns": columns(_EXPERIMENT_COLUMNS, asked["sort"] or "-launched", {"runs"}),
    }
    return render(request, "experiments/list.html", context)


@require_GET
def run_list(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = access.get_readable(Experiment, request.user, pk=pk)
    asked = _asked(request, "state", "variant", "sort")
    variants = {str(v.pk): v for v in experiment.variants.only("name", "experiment_id")}
    runs = experiment.runs.select_related("variant").only(
        "experiment_id", "variant__name", "fold", "solved", "error", *_RUN_COLUMNS
    )
    if asked["variant"] in variants:
        runs = runs.filter(variant=variants[asked["variant"]])
    if asked["state"] in ("solved", Status.FINISHED):
        runs = runs.filter(status=Status.FINISHED, solved=asked["state"] == "solved")
    elif asked["state"]:
        runs = runs.filter(status=asked["state"])
    if (key := asked["sort"].removeprefix("-")) in _RUN_COLUMNS:
        direction = F(key).desc if asked["sort"].startswith("-") else F(key).asc
        runs = runs.order_by(direction(nulls_last=True), "pk")
    context = {
        "experiment": experiment,
        "page": Paginator(runs, 100).get_page(request.GET.get("page")),
        "asked": asked,
        "states": STATES,
        "variants": variants,
        "columns": columns(_RUN_COLUMNS, asked["sort"], _RUN_FIGURES),
    }
    return render(request, "experiments/runs.html", context)
