"""Buttons and small forms that act on a run or an experiment."""

import secrets
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

import neatcore
from webapp.accounts.access import get_changeable, get_readable, require_creator
from webapp.experiments import services
from webapp.experiments.forms.lineage import AddSeedsForm, ExtendForm, ForkForm
from webapp.experiments.models import Experiment, Run

ACTIONS = {
    "pause": services.pause,
    "resume": services.resume,
    "cancel": services.cancel,
    "retry": services.retry,
}


@require_POST
def experiment_control(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    experiment = get_changeable(Experiment, request.user, pk=pk)
    if action != "delete":
        return _act(request, experiment, action)
    services.delete(experiment)
    messages.success(request, f"Deleted “{experiment}”.")
    return redirect("home")


@require_POST
def run_control(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    return _act(request, get_changeable(Run, request.user, pk=pk), action)


def add_seeds(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = get_changeable(Experiment, request.user, pk=pk)
    form = AddSeedsForm(request.POST or None)

    def save() -> Experiment:
        services.add_seeds(experiment, form.cleaned_data["count"])
        return experiment

    return _form_page(request, "experiments/add_seeds.html", form, save, experiment=experiment)


def extend(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_changeable(Run, request.user, pk=pk)
    form = ExtendForm(request.POST or None, initial={"nonce": secrets.token_hex(16)})

    def save() -> Run:
        generations, nonce = form.cleaned_data["generations"], form.cleaned_data["nonce"]
        return services.extend(run, generations, launch_key=f"{nonce}-{generations}")

    return _form_page(request, "experiments/extend.html", form, save, run=run)


def fork(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_readable(Run, request.user, pk=pk)
    person = require_creator(request.user)
    form = ForkForm(run, request.POST.dict())
    if request.method == "POST" and form.is_valid():
        changes, name = form.values(form.settings.values()), form.text("name")
        try:
            key = form.launch_key((name, changes))
            return redirect(services.fork(run, person, changes, name=name, launch_key=key))
        except (neatcore.SpecError, ValidationError) as error:
            form.refuse(error)
    return render(request, "experiments/fork.html", {"form": form, "run": run})


def _act(request: HttpRequest, target: Experiment | Run, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    try:
        ACTIONS[action](target)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect(target)


def _form_page(
    request: HttpRequest,
    template: str,
    form: forms.Form,
    save: Callable[[], Experiment | Run],
    **context: Any,
) -> HttpResponse:
    if form.is_valid():
        try:
            return redirect(save())
        except ValidationError as error:
            form.add_error(None, ValidationError(error.messages))
        except neatcore.SpecError as error:
            form.add_error(None, ValidationError([problem.message for problem in error.problems]))
    return render(request, template, {"form": form, **context})
