"""A table run's residuals, and its champion's predictions for a new file."""

from itertools import chain, islice
from pathlib import PurePath

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

from neatcore import tables
from webapp.accounts import access
from webapp.charts.feed import feed_response
from webapp.datasets.forms import FileForm
from webapp.datasets.results import Results, finished_runs
from webapp.experiments.models import Run, Status

SHOWN_ROWS = 100
SHOWN_COLUMNS = 12


def _table_run(request: HttpRequest, pk: int) -> Run:
    runs = Run.objects.filter(experiment__dataset__isnull=False)
    return access.get_readable(runs, request.user, pk=pk)


@require_safe
def residuals(request: HttpRequest, pk: int) -> HttpResponse:
    run = _table_run(request, pk)
    if run.status != Status.FINISHED:
        return feed_response()
    runs = list(finished_runs(run.variant_id)) if "pooled" in request.GET else [run]
    return feed_response(figures={"residuals": Results(runs, runs).residuals()})


@require_POST
def predict(request: HttpRequest, pk: int) -> HttpResponseBase:
    """The first rows as a part of a page, or with `download` all of them. Nothing is stored."""
    if not (champion := _table_run(request, pk).champion):
        raise Http404("This run has no champion yet.")
    form = FileForm(request.POST, request.FILES, prefix="predict")
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            options = tables.FileOptions.parse(form.reading)
            prediction = tables.predict_table(champion.load(), file.read(), options)
        except ValueError as error:
            form.refuse("file", error)
    if form.errors:
        return render(request, "datasets/prediction.html", {"form": form})
    if "download" in request.POST:
        name = f"{PurePath(file.name).stem}-predicted.csv"
        return StreamingHttpResponse(
            chain(["\ufeff"], prediction.csv()),  # The mark tells Excel that this is UTF-8.
            "text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
    shown = min(SHOWN_COLUMNS, len(prediction.table.names))
    rows = chain([prediction.header], islice(prediction.rows(), SHOWN_ROWS))
    header, *body = ((_short(row[-1]), row[:shown]) for row in rows)
    context = {"prediction": prediction, "header": header, "rows": body}
    return render(request, "datasets/prediction.html", context)


def _short(answer: object) -> object:
    return f"{answer:.6g}" if isinstance(answer, float) else answer
