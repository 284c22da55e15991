"""Tags for the buttons and links of runs and experiments: `{% load controls %}`."""

from typing import Any

from django import template
from django.urls import reverse

from webapp.accounts import access
from webapp.experiments.models import Experiment, Run

register = template.Library()


@register.simple_tag(takes_context=True)
def can_change(context: template.RequestContext, thing: Experiment | Run) -> bool:
    return access.can_change(context.request.user, thing)


@register.inclusion_tag("experiments/control.html")
def control(
    target: Experiment | Run, action: str, text: str, picture: str, confirm: str = ""
) -> dict[str, Any]:
    name = "run-control" if isinstance(target, Run) else "experiment-control"
    url = reverse(name, args=[target.pk, action])
    return {"url": url, "text": text, "picture": picture, "confirm": confirm}
