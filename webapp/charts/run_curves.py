"""Fitness and network size by generation.

Each figure has the same traces whatever its rows, so that a live page can append to them.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from webapp.charts.figures import (
    LEGEND_ROOM,
    TWO_LEGEND_ROWS,
    Figure,
    Trace,
    band,
    figure,
    line,
    log_axis,
    series,
    whole_ticks,
)


def fitness_figure(rows: np.ndarray, first_mean: float | None, best: float | None) -> Figure:
    x, mean, std = rows["generation"], rows["mean"], rows["std"]
    traces = [
        *band(x, mean - std, mean + std, "Mean ± spread", series(2), legendgroup="mean"),
        line(x, mean, "Mean ± spread", series(2), legendgroup="mean", legendrank=3),
        line(x, rows["best"], "Best", series(1), line={"width": 1.5}, legendrank=2),
        line(x, rows["best_so_far"], "Best so far", series(0), line={"width": 2.5}, legendrank=1),
    ]
    scale = log_axis(first_mean, best)
    axis = {"type": "linear", "hoverformat": ",.6~r"} | scale
    return _by_generation(traces, x, "Fitness (logarithmic)" if scale else "Fitness", axis)


def size_figure(rows: np.ndarray) -> Figure:
    x, dotted = rows["generation"], {"dash": "dot", "width": 1.5}
    traces = [
        line(x, rows["best_links"], "Links: best", series(0)),
        line(x, rows["mean_links"], "Links: mean", series(0), line=dotted),
        line(x, rows["best_hidden"], "Hidden nodes: best", series(1)),
        line(x, rows["mean_hidden"], "Hidden nodes: mean", series(1), line=dotted),
    ]
    axis = {"rangemode": "tozero", "hoverformat": ",.4~r"}
    return _by_generation(traces, x, "Count", axis, TWO_LEGEND_ROWS)


def sparkline(points: Sequence[tuple[int, float]]) -> str:
    """The points of an SVG polyline that fills a box of 100 by 30."""
    if len(points) < 2:
        return ""
    values = np.array(points)
    x, y = ((values - values.min(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-12)).T
    return " ".join(
        f"{100 * across:.1f},{28 - 26 * up:.1f}" for across, up in zip(x, y, strict=True)
    )


def _by_generation(
    traces: list[Trace],
    x: np.ndarray,
    title: str,
    axis: dict[str, Any],
    margin: dict[str, int] = LEGEND_ROOM,
) -> Figure:
    ticks = whole_ticks(x.max(initial=0))
    layout = {"xaxis": ticks, "yaxis": axis, "margin": margin, "hovermode": "x unified"}
    return figure(traces, "Generation", title, **layout)
