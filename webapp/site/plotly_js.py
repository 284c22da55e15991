"""plotly.js, served from the `plotly` package and compressed once: 4.7 MB become 1.5."""

import gzip
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag, require_safe
from django.views.decorators.vary import vary_on_headers

PLOTLY = distribution("plotly")


def script() -> bytes:
    return Path(str(PLOTLY.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()


@cache
def compressed_script() -> bytes:
    return gzip.compress(script(), compresslevel=6)


@login_not_required
@require_safe
@cache_control(public=True, max_age=24 * 3600)
@vary_on_headers("Accept-Encoding")
@etag(lambda request: f'W/"{PLOTLY.version}"')
def plotly_js(request: HttpRequest) -> HttpResponse:
    kind = "text/javascript; charset=utf-8"
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(compressed_script(), kind, headers={"Content-Encoding": "gzip"})
    return HttpResponse(script(), kind)
