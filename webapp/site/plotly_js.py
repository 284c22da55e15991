"""plotly.js, compressed once and cached by the browser."""

import gzip
from functools import cache

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import etag, require_safe
from django.views.decorators.vary import vary_on_headers

from webapp.charts.bundle import PLOTLY, TRACES, script


@cache
def compressed_script() -> bytes:
    return gzip.compress(script().encode(), compresslevel=6)


@login_not_required
@require_safe
@cache_control(public=True, max_age=24 * 3600)
@vary_on_headers("Accept-Encoding")
@etag(lambda request: f'W/"{"-".join([PLOTLY.version, *TRACES])}"')
def plotly_js(request: HttpRequest) -> HttpResponse:
    kind = "text/javascript; charset=utf-8"
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(compressed_script(), kind, headers={"Content-Encoding": "gzip"})
    return HttpResponse(script(), kind)
