"""Pausing, resuming, cancelling and retrying, which work alike on an experiment and on a run."""

from collections.abc import Callable
from typing import Any

from ninja import Field, Router, Schema

from webapp.accounts import access
from webapp.api.auth import Request
from webapp.experiments import services
from webapp.experiments.models import Experiment, Run

router = Router(tags=["Controls"])

Control = Callable[[Experiment | Run], int]

CONTROLS: dict[Control, str] = {
    services.pause: "Hold what is queued or running, losing nothing.",
    services.resume: "Queue what is paused.",
    services.cancel: "Stop for good. The history and the champion so far are kept.",
    services.retry: "Queue what has crashed, from its last checkpoint.",
}


class Changed(Schema):
    changed: int = Field(description="How many runs it applied to. Doing it twice is harmless.")


def _add_call(model: type[Any], service: Control) -> None:
    kind, verb = model.__name__.lower(), service.__name__

    @router.post(
        f"/{kind}s/{{int:pk}}/{verb}",
        response=Changed,
        summary=f"{verb} {kind}".title(),
        description=CONTROLS[service],
        operation_id=f"{verb}_{kind}",
        url_name=f"{verb}_{kind}",
    )
    def control(request: Request, pk: int) -> Changed:
        return Changed(changed=service(access.get_changeable(model, request.auth, pk=pk)))


for model in (Experiment, Run):
    for service in CONTROLS:
        _add_call(model, service)
