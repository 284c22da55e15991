"""The papers' experiments: launching them, and their published figures beside ours."""

from collections.abc import Sequence
from functools import cache
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.core.cache import caches
from django.core.exceptions import ValidationError
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET, require_POST

from neatcore import Estimate, Spec, SpecError, estimate
from neatcore.analysis import reproductions
from neatcore.analysis.reproductions import REPRODUCTIONS, Reproduction
from neatcore.analysis.reproductions.rank_sums import Family, Finding, RankSum
from neatcore.reporting.spreadsheet import csv_chunks
from webapp.accounts import access
from webapp.charts import papers
from webapp.charts.feed import feed_response
from webapp.experiments import services
from webapp.experiments.models import Experiment, Status
from webapp.experiments.results.study import Study
from webapp.workers.roster import roster

QUICK_SEEDS = 2


@require_GET
def reproduce(request: HttpRequest) -> HttpResponse:
    """Each reproduction, with the newest experiment that was launched for it."""
    readable = access.readable(Experiment, request.user).filter(reproduction__in=REPRODUCTIONS)
    newest = readable.order_by().values("reproduction").annotate(newest=Max("pk")).values("newest")
    latest = {e.reproduction: e for e in Experiment.objects.with_counts().filter(pk__in=newest)}
    cards = [
        {
            "name": name,
            "reproduction": reproduction,
            "experiment": latest.get(name),
            "rows": reproductions.published_beside_ours(reproduction),
            "others": reproductions.other_methods(reproduction),
            "cost": _cost(name),
            "launch_key": uuid4().hex,
        }
        for name, reproduction in REPRODUCTIONS.items()
    ]
    context = {"cards": cards, "quick_seeds": QUICK_SEEDS}
    return render(request, "experiments/reproduce.html", context)


@cache
def _cost(name: str) -> Estimate:
    return estimate(Spec(**REPRODUCTIONS[name].spec))


@require_POST
def launch(request: HttpRequest) -> HttpResponse:
    owner = access.require_creator(request.user)
    name, key = request.POST.get("name", ""), request.POST.get("launch_key", "")
    try:
        seeds = QUICK_SEEDS if "quick" in request.POST else None
        launched = services.reproduce(owner, name, seeds, key)
    except (ValidationError, SpecError) as error:
        messages.error(request, " ".join(getattr(error, "messages", [str(error)])))
        return redirect("reproduce")
    return redirect("reproduction", launched.pk)


@require_GET
def reproduction(request: HttpRequest, pk: int) -> HttpResponse:
    experiment, paper = _found(request, pk)
    context = {
        "experiment": experiment,
        "reproduction": paper,
        "rows": reproductions.published_beside_ours(paper),
        "others": reproductions.other_methods(paper),
        "panels": papers.panels(paper),
    }
    return render(request, "experiments/reproduction.html", context)


@require_GET
def feed(request: HttpRequest, pk: int) -> HttpResponse:
    """The table of figures and, if the page asks for `figures`, the paper's charts redrawn."""
    experiment, paper = _found(request, pk)
    context: dict[str, Any] = {"experiment": experiment, "reproduction": paper}
    context["roster"] = roster() if experiment.is_active else None
    fragments = {"state": render_to_string("experiments/papers/state.html", context)}
    cursor, figures = str(experiment.counts[Status.FINISHED]), {}
    if cursor != request.GET.get("cursor"):
        drawn = "figures" in request.GET and bool(paper.axis)
        arms = _arms(experiment, ["features"] if drawn else [] if paper.axis else ["details"])
        context["rows"] = reproductions.published_beside_ours(paper, arms)
        context["others"] = reproductions.other_methods(paper)
        fragments["table"] = render_to_string("experiments/papers/table.html", context)
        if drawn:
            figures = papers.redrawn(paper, reproductions.figure_points(paper, arms))
    live = experiment.is_active
    return feed_response(figures=figures, fragments=fragments, live=live, cursor=cursor)


@require_GET
def tests_feed(request: HttpRequest, pk: int) -> HttpResponse:
    """The tests wait for the last run: testing again and again until p is small misleads."""
    experiment, paper = _found(request, pk)
    if experiment.is_active:
        return feed_response(live=True)
    findings, families = _tests(experiment, paper)
    context = {
        "experiment": experiment,
        "reproduction": paper,
        "findings": findings,
        "families": families,
    }
    tests = render_to_string("experiments/papers/tests.html", context)
    return feed_response(fragments={"tests": tests})


@require_GET
def tests_csv(request: HttpRequest, pk: int) -> HttpResponse:
    experiment, paper = _found(request, pk)
    rows = [
        [family.question, family.measure, *dict(test).values()]
        for family in _tests(experiment, paper)[1]
        for test in family.tests
    ]
    chunks = csv_chunks([["question", "measure", *RankSum.model_fields], *rows])
    headers = {"Content-Disposition": 'attachment; filename="rank-sum-tests.csv"'}
    return HttpResponse(chunks, "text/csv; charset=utf-8", headers=headers)


def _tests(experiment: Experiment, paper: Reproduction) -> Any:
    """The findings and the families of tests. Two thousand tests take seconds, so they are kept."""

    def work_out() -> tuple[list[Finding], list[Family]]:
        arms = _arms(experiment, ["features"] if paper.axis else [])
        return reproductions.check_claims(paper, arms), reproductions.rank_sum_tests(paper, arms)

    state = experiment.pk, experiment.created_at.timestamp(), experiment.counts[Status.FINISHED]
    return caches["default"].get_or_set("tests-{}-{}-{}".format(*state), work_out, timeout=None)


def _found(request: HttpRequest, pk: int) -> tuple[Experiment, Reproduction]:
    experiment = access.get_readable(Experiment.objects.with_counts(), request.user, pk=pk)
    if experiment.reproduction not in REPRODUCTIONS:
        raise Http404
    return experiment, REPRODUCTIONS[experiment.reproduction]


def _arms(experiment: Experiment, columns: Sequence[str]) -> Sequence[reproductions.Sample]:
    study = Study([experiment])
    if columns:
        study.read(study.arms, *columns)
    return study.arms
