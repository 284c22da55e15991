"""The answer to a page that keeps itself up to date (`static/js/feed.js`)."""

from collections.abc import Mapping
from typing import Any

import pydantic_core
from django.http import HttpResponse

from webapp.charts.figures import Figure


def to_json(value: Any) -> bytes:
    """Strict JSON of anything with NumPy's arrays and numbers in it; NaN becomes null."""
    return pydantic_core.to_json(value, inf_nan_mode="null", fallback=lambda array: array.tolist())


def feed_response(
    *,
    figures: Mapping[str, Figure] | None = None,
    fragments: Mapping[str, str] | None = None,
    live: bool = False,
    cursor: str = "",
    **more: Any,
) -> HttpResponse:
    """Answer an element with `data-feed="URL"`.

    Each figure goes to the chart card of its name inside that element, and each fragment of HTML
    to the element with `data-fragment="name"`; whatever is left out stays as it is. While `live`,
    the page asks again with `?cursor=`, so that a view can skip what has not changed. `more` is
    for the page's own script.
    """
    answer = {"figures": figures or {}, "fragments": fragments or {}, "live": live}
    content = to_json({**answer, "cursor": cursor, **more})
    return HttpResponse(content, "application/json", headers={"Cache-Control": "no-store"})
