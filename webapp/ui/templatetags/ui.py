"""Tags and filters for every page: `{% load ui %}`."""

import math
from datetime import datetime

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.timesince import timesince

from webapp.ui.glossary import GLOSSARY
from webapp.ui.icons import ICONS
from webapp.ui.modules import imported_by

register = template.Library()

MISSING = "–"


@register.simple_tag
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', ICONS[name]
    )


@register.simple_tag
def module(path: str) -> str:
    """A script of ours, with all its imports fetched at once: `{% module "js/lab.js" %}`."""
    imports = [[static(each)] for each in imported_by(path)]
    preloads = format_html_join("", '<link rel="modulepreload" href="{}">', imports)
    return format_html('<script type="module" src="{}"></script>{}', static(path), preloads)


@register.simple_tag
def term(word: str, shown: str = "") -> str:
    """A word of the glossary that explains itself: `{% term "seed" "Seeds" %}`."""
    return explained(shown or word, GLOSSARY[word.lower()])


@register.simple_tag
def explained(shown: str, meaning: str) -> str:
    """Any text, with a meaning that appears on hover, focus or touch."""
    # Not a <button>, which could not wrap with its sentence.
    markup = '<span class="term" role="button" tabindex="0" aria-description="{}">{}</span>'
    return format_html(markup, meaning, shown)


@register.simple_tag
def badge(status: str, solved: bool = False) -> str:
    """The state of a run or an experiment; a finished run that is `solved` says so."""
    state = "solved" if solved and status == "finished" else status
    return format_html('<span class="badge {}">{}</span>', state, state.capitalize())


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, text: str) -> str:
    url, path = reverse(name), context.request.path
    if path == url or (name != "home" and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, text)
    return format_html('<a href="{}">{}</a>', url, text)


@register.filter
def number(value: float | None, digits: int = 4) -> str:
    """Whole from 1,000 up, with separators; below that, to `digits` significant figures."""
    if value is None or isinstance(value, str) or not math.isfinite(value):
        return MISSING
    if 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}"


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    if share is None or isinstance(share, str) or not math.isfinite(share):
        return MISSING
    return f"{share:.{decimals}%}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None or isinstance(seconds, str) or not math.isfinite(seconds):
        return MISSING
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 59.5:
        return f"{seconds:.2g} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours / 24:,.0f} days"
    return f"{hours} h {minutes} min" if hours else f"{minutes} min {rest} s"


@register.filter
def roughly(seconds: float) -> str:
    """An estimate, in its largest unit alone."""
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


@register.filter
def ago(moment: datetime | None) -> str:
    if not moment:
        return MISSING
    recent = (timezone.now() - moment).total_seconds() < 60
    text = "just now" if recent else f"{timesince(moment, depth=1)} ago"
    return format_html(
        '<time datetime="{0}" title="{0}">{1}</time>', moment.isoformat(" ", "seconds"), text
    )
