"""The page that launches an experiment, and its preview while the form is being filled in."""

import json
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

import neatcore
from webapp.accounts.access import get_readable, readable, require_creator
from webapp.accounts.models import Visibility
from webapp.datasets.services import estimate
from webapp.experiments import services
from webapp.experiments.forms.launch import LaunchForm
from webapp.experiments.forms.offers import offer_key
from webapp.experiments.forms.rows import edited, fields_of
from webapp.experiments.models import Experiment
from webapp.experiments.services.launching import named_after
from webapp.workers.roster import roster


@require_http_methods(["GET", "POST"])
def launch(request: HttpRequest) -> HttpResponse:
    person = require_creator(request.user)
    if request.method == "GET":
        form = LaunchForm(person, _prefilled(request))
        return render(request, "experiments/launch.html", _context(form))
    form = LaunchForm(person, request.POST.dict())
    if form.is_valid():
        try:
            experiment = _launch(form)
        except (neatcore.SpecError, ValidationError) as error:
            form.refuse(error)
        else:
            first, *others = experiment.runs.only("pk")[:2]
            return redirect(experiment if others else first)
    return render(request, "experiments/launch.html", _context(form) | {"refused": True})


@require_POST
def preview(request: HttpRequest) -> HttpResponse:
    """The form again, with the defaults, errors and estimate that its values lead to."""
    form = LaunchForm(require_creator(request.user), edited(request.POST.dict()))
    return render(request, "experiments/launch/form.html", _context(form))


def _launch(form: LaunchForm) -> Experiment:
    assert form.spec
    assert form.offer
    private = form.cleaned_data["private"]
    return services.launch(
        form.person,
        form.spec,
        dataset=form.offer.dataset,
        visibility=Visibility.PRIVATE if private else "",
        launch_key=form.launch_key((form.offer.key, form.spec, private)),
        parent=readable(Experiment, form.person).filter(pk=form.cleaned_data["parent"]).first(),
    )


def _prefilled(request: HttpRequest) -> dict[str, str]:
    """The fields that the address asks for: by their names, as a `spec`, or as a `clone`."""
    data = request.GET.dict()
    if clone := data.pop("clone", ""):
        if not clone.isdecimal():
            raise Http404
        source = get_readable(Experiment, request.user, pk=clone)
        return fields_of(source.spec) | {
            "task": offer_key(source.task, source.dataset_id),
            "name": named_after(source, "clone"),
            "private": "on" if source.visibility == Visibility.PRIVATE else "",
            "parent": clone,
        }
    if table := data.pop("dataset", ""):
        data["task"] = offer_key(services.TABLE_TASK, table)
    if spec := data.pop("spec", ""):
        try:
            return fields_of(neatcore.Spec.model_validate(json.loads(spec))) | data
        except ValueError:
            messages.error(request, "The spec in this link is damaged, so the form starts afresh.")
    return data


def _context(form: LaunchForm) -> dict[str, Any]:
    workers = roster()
    context: dict[str, Any] = {"form": form, "roster": workers}
    if form.is_valid() and form.spec and form.offer:
        cost = estimate(form.spec, form.offer.dataset)
        at_once = max(1, min(workers.ready, cost.runs))
        context |= {"estimate": cost, "seconds": cost.seconds / at_once}
    return context
