"""Statistics in templates: `{% load results %}`."""

from django import template
from django.utils.html import format_html

from neatcore.analysis import wording
from neatcore.analysis.intervals import Estimate

register = template.Library()

register.filter("p_value", wording.format_p)
register.filter("figure", wording.format_number)


@register.simple_tag
def estimate(found: Estimate, share: bool = False, missing: str = wording.MISSING) -> str:
    """A value with its 95% interval beneath it."""
    value = missing if found.value is None else wording.format_number(found.value, share)
    interval = wording.format_interval(found, share)
    return format_html('{} <small class="interval">{}</small>', value, interval)
