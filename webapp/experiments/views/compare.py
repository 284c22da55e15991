"""Several experiments side by side."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET

from webapp.accounts import access
from webapp.charts.feed import feed_response
from webapp.experiments.models import Experiment
from webapp.experiments.results.report import Report

MOST_EXPERIMENTS = 8


def _chosen(request: HttpRequest) -> list[Experiment] | None:
    """The experiments named in the query, oldest first; None if there are too few or too many."""
    wanted = set(request.GET.getlist("experiment"))
    if not 2 <= len(wanted) <= MOST_EXPERIMENTS:
        return None
    numbers = [int(pk) for pk in wanted if pk.isdecimal() and len(pk) < 18]
    readable = access.readable(Experiment.objects.with_counts(), request.user)
    found = readable.filter(pk__in=numbers).select_related("owner", "dataset").order_by("pk")
    if len(found) != len(wanted):
        raise Http404
    return list(found)


@require_GET
def compare(request: HttpRequest) -> HttpResponse:
    experiments = _chosen(request)
    if experiments is None:
        messages.info(request, f"Tick from 2 to {MOST_EXPERIMENTS} experiments to compare them.")
        return redirect("experiment-list")
    context = {
        "experiments": experiments,
        "report": Report(experiments, request.GET),
        "feed": f"{reverse('compare-feed')}?{request.GET.urlencode()}&rendered=1",
    }
    return render(request, "experiments/compare.html", context)


@require_GET
def feed(request: HttpRequest) -> HttpResponse:
    experiments = _chosen(request)
    if experiments is None:
        raise Http404
    report = Report(experiments, request.GET)
    fragments = {} if "rendered" in request.GET else report.fragments()
    return feed_response(figures=report.figures(), fragments=fragments)
