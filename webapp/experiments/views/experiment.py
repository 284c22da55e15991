"""The experiment page: its runs, and what they add up to."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from webapp.accounts import access
from webapp.charts.crowd import in_turn
from webapp.charts.feed import feed_response
from webapp.experiments import services
from webapp.experiments.forms.notes import NotesForm
from webapp.experiments.models import Experiment, Status
from webapp.experiments.results.report import Report
from webapp.experiments.results.update import (
    ended,
    progress_context,
    seconds_between,
    state_of,
    update_since,
)
from webapp.workers.queue import queue_places
from webapp.workers.roster import roster


def _experiments() -> Any:
    return Experiment.objects.select_related("owner", "dataset")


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
@in_turn
def feed(request: HttpRequest, pk: int) -> HttpResponse:
    """Only what has changed since `cursor`. The page itself came with the tables of `rendered`."""
    found = access.get_readable(_experiments(), request.user, pk=pk)
    seen = request.GET.get("cursor", "")
    status = render_to_string("experiments/results/status.html", _status(found))
    fragments: dict[str, str] = {"status": status}
    update = update_since(seen, found, request.GET)
    if update is None:
        return feed_response(fragments=fragments, live=found.is_active, cursor=seen)
    if update.state != (seen or request.GET.get("rendered")):
        fragments["progress"] = update.progress
        context = {"experiment": found, "tests": update.tests}
        for name in ("actions", "table"):
            fragments[name] = render_to_string(f"experiments/results/{name}.html", context, request)
        if ended(update.state) != ended(seen):
            fragments |= update.tables
    return feed_response(
        figures=update.figures, fragments=fragments, live=found.is_active, cursor=update.state
    )


def _status(found: Experiment) -> dict[str, Any]:
    waiting = found.counts[Status.QUEUED] == found.run_count
    return {
        "experiment": found,
        "roster": roster() if found.is_active else None,
        "place": queue_places().get(found.pk) if waiting else None,
    }


def _page(request: HttpRequest, found: Experiment, form: NotesForm) -> HttpResponse:
    query = request.GET.copy()
    query["rendered"] = state_of(found)
    relatives = access.readable(Experiment, request.user).only("name")
    context = {
        **_status(found),
        **progress_context(found, Report([found], request.GET)),
        "can_change": access.can_change(request.user, found),
        "form": form,
        "parent": relatives.filter(pk=found.parent_id or 0).first(),
        "children": relatives.filter(parent=found)[:10],
        "feed": f"{reverse('experiment-feed', args=[found.pk])}?{query.urlencode()}",
        "interval": round(1000 * seconds_between(found)),
    }
    return render(request, "experiments/experiment.html", context)
