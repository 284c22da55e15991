"""The list of tables, and a table's own page."""

from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST, require_safe

import neatcore
from neatcore import tables
from webapp.accounts import access
from webapp.accounts.models import Visibility
from webapp.datasets import services
from webapp.datasets.forms import TableForm, UploadForm
from webapp.datasets.models import Dataset
from webapp.experiments.models import Experiment
from webapp.experiments.services import TABLE_TASK, launch

TABLES_PER_PAGE = 50
COLUMNS_PER_PAGE = 100


def _listed() -> QuerySet[Dataset]:
    return Dataset.objects.filter(retired=False).select_related("owner")


def dataset_list(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_bound:
        owner = access.require_creator(request.user)
        if form.is_valid():
            file = form.cleaned_data["file"]
            visibility = Visibility.LAB if form.cleaned_data["shared"] else Visibility.PRIVATE
            try:
                return redirect(
                    services.upload(owner, file.name, file.read(), "", visibility, form.reading)
                )
            except (ValueError, ValidationError) as error:
                form.refuse("file", error)
    facts = {name: F(f"preview__{name}") for name in ("rows", "width", "target")}
    found = access.readable(_listed(), request.user).defer("preview").annotate(**facts)
    page = Paginator(found, TABLES_PER_PAGE).get_page(request.GET.get("page"))
    limits = {"bytes": tables.MAX_BYTES // 10**6, "rows": tables.MAX_ROWS}
    context = {"form": form, "page": page, "limits": limits | {"columns": tables.MAX_COLUMNS}}
    return render(request, "datasets/list.html", context)


def dataset_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Whoever may not change the table can still launch with corrections of their own."""
    dataset = access.get_readable(_listed(), request.user, pk=pk)
    can_change = access.can_change(request.user, dataset)
    if request.method != "POST":
        return _show(request, dataset)
    person = access.require_creator(request.user)
    form = TableForm(dataset, _column_page(request, dataset), request.POST)
    if not form.is_valid():
        return _show(request, dataset, form)
    choices = {name: form.cleaned_data[name] for name in ("runs", "folds")}
    try:
        services.correct(dataset, form.options, save=can_change)
        if "launch" in request.POST and not dataset.preview["problems"]:
            spec = {"task": TABLE_TASK, **choices, "folds": choices["folds"] or None}
            key = form.cleaned_data["launch_key"]
            return redirect(launch(person, spec, dataset=dataset, launch_key=key))
    except (ValueError, ValidationError) as error:
        form.refuse(None, error)
        return _show(request, dataset, form)
    return _show(request, dataset, **choices)


def _column_page(request: HttpRequest, dataset: Dataset) -> Any:
    return Paginator(dataset.preview["columns"], COLUMNS_PER_PAGE).get_page(request.GET.get("page"))


def _show(
    request: HttpRequest, dataset: Dataset, form: TableForm | None = None, **initial: Any
) -> HttpResponse:
    page = _column_page(request, dataset)
    experiments = access.readable(Experiment.objects.with_counts(), request.user)
    context = {
        "dataset": dataset,
        "preview": dataset.preview,
        "form": form or TableForm(dataset, page, launch_key=uuid4().hex, **initial),
        "page": page,
        "seconds": services.estimate(neatcore.Spec(task=TABLE_TASK), dataset).seconds,
        "head": [row[page.start_index() - 1 : page.end_index()] for row in dataset.preview["head"]],
        "experiments": experiments.filter(dataset=dataset).select_related("owner")[:10],
        "can_change": access.can_change(request.user, dataset),
    }
    return render(request, "datasets/table.html", context)


@require_safe
def download(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = access.get_readable(_listed(), request.user, pk=pk)
    headers = {"Content-Disposition": content_disposition_header(True, dataset.filename)}
    return HttpResponse(dataset.read(), "application/octet-stream", headers=headers)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = access.get_changeable(_listed(), request.user, pk=pk)
    services.delete(dataset)
    messages.success(request, f"The table “{dataset.name}” is deleted.")
    return redirect("dataset-list")
