from django import template

from neatcore.exports import FORMATS, Format
from webapp.experiments.models import Experiment, Status

register = template.Library()


@register.simple_tag
def champion_formats() -> list[Format]:
    return list(FORMATS.values())


@register.filter
def has_features(experiment: Experiment) -> bool:
    """A task measures its inputs in every run or in none."""
    finished = experiment.runs.filter(status=Status.FINISHED).order_by()
    return any(finished.values_list("features", flat=True)[:1])
