from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.http import require_safe

from webapp.accounts.access import get_readable
from webapp.downloads import files
from webapp.experiments.models import Experiment, Run


@require_safe
def experiment_file(request: HttpRequest, pk: int, name: str) -> StreamingHttpResponse:
    experiment = get_readable(Experiment, request.user, pk=pk)
    baseline, measure = request.GET.get("baseline"), request.GET.get("measure")
    return files.experiment_file(experiment, name, request.user, baseline, measure)


@require_safe
def run_history(request: HttpRequest, pk: int, name: str) -> StreamingHttpResponse:
    return files.run_history(get_readable(Run, request.user, pk=pk), name)


@require_safe
def champion_file(request: HttpRequest, pk: int, name: str) -> StreamingHttpResponse:
    run = get_readable(Run, request.user, pk=pk)
    try:
        generation = forms.IntegerField(required=False).clean(request.GET.get("generation"))
    except ValidationError:
        raise BadRequest("The generation must be a whole number.") from None
    return files.champion_file(run, name, generation)
