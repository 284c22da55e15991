"""Building blocks of figures.

A figure is Plotly's own JSON, as dictionaries that may hold NumPy arrays: Plotly's classes
would validate every attribute again on each poll. Colours are tokens of `tokens.css`, which the
browser resolves for its theme; it also supplies fonts, margins and grid lines.
"""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Trace = dict[str, Any]
Figure = dict[str, Any]

SERIES_COLOURS = 8
LOG_RATIO = 200
MUTED = "var(--muted)"
LEGEND_ROOM = {"t": 48}
"""A margin that holds one row of legend, which saves drawing the chart a second time."""
TWO_LEGEND_ROWS = {"t": 68}


def series(index: int) -> str:
    """The colour of the series at `index`, counted from 0."""
    return f"var(--series-{index % SERIES_COLOURS + 1})"


def soft(colour: str, opacity: float = 0.16) -> str:
    return f"{colour}/{opacity}"


def label(text: object) -> str:
    """Users' text, made safe for Plotly, which reads HTML tags and `%{…}` in its labels.

    `figure`, `line` and `band` apply this to the titles and names that they are given.
    """
    return html.escape(str(text), quote=False).replace("%{", "&#37;{")


def whole_ticks(span: float) -> dict[str, Any]:
    """For an axis of counts, which Plotly would mark in fractions when it is short."""
    return {"tickformat": ",d"} | ({"dtick": 1} if span < 10 else {})


def log_axis(low: float | None, high: float | None) -> dict[str, Any]:
    """A logarithmic axis if a linear one would hide how fitness starts; otherwise nothing."""
    if not (low and high and 0 < low < high / LOG_RATIO):
        return {}
    return {
        "type": "log",
        "dtick": 1,
        "tickformat": ",~r",
        "autorangeoptions": {"clipmin": low / 3},
    }


def figure(traces: Iterable[Trace], x: str = "", y: str = "", **layout: Any) -> Figure:
    """A figure with axes titled `x` and `y`; `layout` may say more about them, or anything else."""
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": label(title)}, **layout.get(axis, {})}
    return {"data": list(traces), "layout": layout}


def line(x: ArrayLike, y: ArrayLike, name: str, colour: str, **more: Any) -> Trace:
    style = {"color": colour, "width": 2, **more.pop("line", {})}
    mode = "lines" if np.size(x) > 1 else "markers"
    return {"x": x, "y": y, "name": label(name), "mode": mode, "line": style, **more}


def band(
    x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str, **more: Any
) -> list[Trace]:
    """The area between two curves, as two traces; `more` applies to both."""
    edge = {
        "line": {"width": 0, **more.pop("line", {})},
        "mode": "lines",
        "hoverinfo": "skip",
        "showlegend": False,
        **more,
    }
    return [
        line(x, low, f"{name} (low)", colour, **edge),
        line(x, high, f"{name} (high)", colour, fill="tonexty", fillcolor=soft(colour), **edge),
    ]


def thin(*curves: ArrayLike, most: int = 1000) -> NDArray[np.intp]:
    """At most `most` indices into equally long curves, keeping their ends and local extremes."""
    values = np.array(curves, dtype=float)
    length = values.shape[1]
    if length <= most:
        return np.arange(length)
    buckets = max(1, (most - 2) // (2 * len(curves)))
    width = -(-length // buckets)
    padded = np.pad(values, ((0, 0), (0, -length % width)), mode="edge")
    grouped = padded.reshape(len(curves), -1, width)
    starts = np.arange(grouped.shape[1]) * width
    lowest = np.where(np.isnan(grouped), np.inf, grouped).argmin(axis=2) + starts
    highest = np.where(np.isnan(grouped), -np.inf, grouped).argmax(axis=2) + starts
    return np.unique(np.concatenate([[0, length - 1], lowest.ravel(), highest.ravel()]))
