"""The experiment page: its runs, and what they add up to."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from webapp.accounts import access
from webapp.charts.feed import feed_response
from webapp.experiments import services
from webapp.experiments.forms.notes import NotesForm
from webapp.experiments.models import Experiment, Status
from webapp.experiments.results.grid import run_grid
from webapp.experiments.results.report import Report
from webapp.workers.queue import queue_places
from webapp.workers.roster import roster


def _experiments() -> Any:
    return Experiment.objects.with_counts().select_related("owner", "dataset")


@require_GET
def experiment(request: HttpRequest, pk: int) -> HttpResponse:
    found = access.get_readable(_experiments(), request.user, pk=pk)
    if found.run_count == 1 and not request.GET:
        return redirect(found.runs.get())
    tags = ", ".join(tag.name for tag in found.tags.all())
    form = NotesForm(initial={"name": found.name, "tags": tags, "notes": found.notes})
    return _page(request, found, form)


@require_POST
def annotate(request: HttpRequest, pk: int) -> HttpResponse:
    found = access.get_changeable(_experiments(), request.user, pk=pk)
    form = NotesForm(request.POST)
    if form.is_valid():
        try:
            given = form.cleaned_data
            services.annotate(found, **given | {"tags": given["tags"].split(",")})
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(f"{found.get_absolute_url()}?overview")
    return _page(request, found, form)


@require_GET
def feed(request: HttpRequest, pk: int) -> HttpResponse:
    """Only what has changed since `cursor`. The page itself came with the tables of `rendered`."""
    found = access.get_readable(_experiments(), request.user, pk=pk)
    ended, spent = _state(found)
    cursor, seen = f"{ended}:{spent}", request.GET.get("cursor", "")
    status = render_to_string("experiments/results/status.html", _status(found))
    fragments: dict[str, str] = {"status": status}
    figures = {}
    if cursor != seen:
        report = Report([found], request.GET)
        ended_before = seen.partition(":")[0]
        if cursor != (seen or request.GET.get("rendered")):
            context = _progress(request, found, report)
            for name in ("progress", "actions", "table"):
                template = f"experiments/results/{name}.html"
                fragments[name] = render_to_string(template, context, request)
            if ended != ended_before:
                fragments |= report.fragments()
        if ended != ended_before:
            figures = report.figures()
        else:
            figures = {"fitness-curves": report.fitness_curves()}
    return feed_response(figures=figures, fragments=fragments, live=found.is_active, cursor=cursor)


def _state(found: Experiment) -> tuple[str, str]:
    """What the statistics depend on, and what else the page shows of the runs."""
    counts = found.counts
    spent = found.runs.aggregate(spent=Sum("evaluations"))["spent"]
    rest = "-".join(map(str, [spent, *counts.values()]))
    return f"{counts[Status.FINISHED]}-{counts[Status.FAILED]}", rest


def _status(found: Experiment) -> dict[str, Any]:
    waiting = found.counts[Status.QUEUED] == found.run_count
    return {
        "experiment": found,
        "roster": roster() if found.is_active else None,
        "place": queue_places().get(found.pk) if waiting else None,
    }


def _progress(request: HttpRequest, found: Experiment, report: Report) -> dict[str, Any]:
    crashed = found.runs.filter(status=Status.FAILED)
    return {
        "experiment": found,
        "report": report,
        "can_change": access.can_change(request.user, found),
        "spec": found.spec,
        "grid": run_grid(found, report.study.is_solvable),
        "totals": found.runs.aggregate(evaluations=Sum("evaluations"), seconds=Sum("seconds")),
        "first_crash": crashed.only("error", "experiment_id").first(),
    }


def _page(request: HttpRequest, found: Experiment, form: NotesForm) -> HttpResponse:
    query = request.GET.copy()
    query["rendered"] = ":".join(_state(found))
    relatives = access.readable(Experiment, request.user).only("name")
    context = {
        **_status(found),
        **_progress(request, found, Report([found], request.GET)),
        "form": form,
        "parent": relatives.filter(pk=found.parent_id or 0).first(),
        "children": relatives.filter(parent=found)[:10],
        "feed": f"{reverse('experiment-feed', args=[found.pk])}?{query.urlencode()}",
        # In milliseconds. Analysing thousands of runs each second would slow the workers.
        "interval": 1000 + found.run_count // 2,
    }
    return render(request, "experiments/experiment.html", context)
