"""Every address of the lab, read from the URL configuration so that a new one cannot be missed."""

import re
from dataclasses import dataclass

from django.urls import URLResolver, get_resolver

from webapp.api.root import api

# What the `pk` in an address names, by the address's first word.
SUBJECTS = {
    "experiments": "experiment",
    "papers": "experiment",
    "runs": "run",
    "tables": "dataset",
    "datasets": "dataset",
    "share": "experiment",
}


@dataclass(frozen=True)
class Route:
    method: str
    pattern: str
    """Such as `/api/runs/{pk}/fork`."""
    is_api: bool

    def __str__(self):
        return f"{self.method} {self.pattern}"

    @property
    def subject(self):
        """The kind of owned thing that it is about, if any."""
        word = self.pattern.removeprefix("/api").split("/")[1]
        return SUBJECTS.get(word) if "{pk}" in self.pattern else None

    def matches(self, *expressions):
        return any(re.fullmatch(expression, str(self)) for expression in expressions)


def _patterns(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        path = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from _patterns(entry, path)
        else:
            yield path


def all_routes():
    """A page is tried with GET and POST, and an API call with each method that it has."""
    calls = api.get_openapi_schema()["paths"]
    for pattern in dict.fromkeys(_patterns(get_resolver())):
        if pattern.startswith("/static/") or pattern == "/api/":  # Ninja only reverses the latter.
            continue
        for method in calls.get(pattern, ["get", "post"]):
            yield Route(method.upper(), pattern, is_api=pattern in calls)
