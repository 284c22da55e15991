"""The answer to a page that keeps itself up to date (`static/js/feed.js`)."""

import threading
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.db import connection
from django.http import HttpResponse

from webapp.charts.figures import Figure

LONGEST_WAIT_SECONDS = 0.5  # for a turn, so that one slow answer does not hold up every page

# While one poll waits for a database server, others can work.
_turn = threading.Semaphore(1 if connection.vendor == "sqlite" else 3)


def in_turn(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answer polls in turn. Side by side, contending for the GIL makes each dearer."""

    @wraps(view)
    def answer(*arguments: Any, **named: Any) -> HttpResponse:
        has_turn = _turn.acquire(timeout=LONGEST_WAIT_SECONDS)
        try:
            return view(*arguments, **named)
        finally:
            if has_turn:
                _turn.release()

    return answer


def to_json(value: Any) -> str:
    """Strict JSON, safe inside a <script>, of anything with arrays in it; NaN becomes null."""
    from plotly.io.json import to_json_plotly

    return to_json_plotly(value)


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
    return HttpResponse(to_json({**answer, "cursor": cursor, **more}), "application/json")
