"""Addresses to give to other people."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


def public_url(request: HttpRequest, path: str) -> str:
    """At the lab's stated address if it has one: an administrator may have come by localhost."""
    return settings.LAB_URL + path if settings.LAB_URL else request.build_absolute_uri(path)


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
