"""Reading the lab's variables, so that a mistake in one is named before anything starts."""

import math
import os
import re
import zoneinfo

from django.core.exceptions import ImproperlyConfigured


def address(name: str, pattern: str, example: str) -> str:
    """A URL, or "" if it is not set. The refusal does not repeat it: it may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{name} must be an address like {example}")
    return value


def seconds(name: str, default: float) -> float:
    text = os.environ.get(name) or default
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a number of seconds above 0, not {text!r}.")


def time_zone(name: str) -> str:
    zone = os.environ.get(name) or "UTC"
    if zone != "UTC" and zone not in zoneinfo.available_timezones():
        raise ImproperlyConfigured(f"{name} must be a zone like Europe/Brussels, not {zone!r}.")
    return zone
