"""Many runs' progress against evaluations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neatcore.analysis import curves
from neatcore.analysis.reproductions import Sample
from webapp.charts.figures import (
    LEGEND_ROOM,
    Figure,
    Trace,
    band,
    figure,
    label,
    line,
    log_axis,
    series,
    soft,
)

MOST_SINGLE_RUNS = 100

Curve = Sequence[tuple[int, float | None]]


def budget_axis(log_scale: bool) -> dict[str, Any]:
    # A new revision drops a zoom that was made on the other scale.
    kind = "log" if log_scale else "linear"
    ticks = {"dtick": "D2", "minorloglabels": "complete"} if log_scale else {}
    return {"type": kind, "uirevision": kind, **ticks}


def fitness(
    variants: Sequence[Sample],
    unfinished: Sequence[Sequence[Curve]],
    single_runs: bool,
    log_scale: bool,
) -> Figure:
    """Each variant's median and quartiles, and its curves in `unfinished`."""
    until, traces = _longest(variants), []
    medians: list[float] = []
    for index, (variant, going) in enumerate(zip(variants, unfinished, strict=True)):
        name, colour, group = variant.name, series(index), {"legendgroup": str(index)}
        if single_runs:
            runs = [run for run in variant.runs[:MOST_SINGLE_RUNS] if run.improvements]
            ended = [
                [*run.improvements, (run.evaluations, run.improvements[-1][1])] for run in runs
            ]
            style = {"width": 1, "shape": "hv"}
            traces += _bundle(ended, f"{name} (single runs)", soft(colour, 0.35), style, group)
        middle = curves.fitness_band(variant.runs, until)
        if middle:
            medians += [middle.median[0], middle.median[-1]]
            traces += band(middle.evaluations, middle.q1, middle.q3, name, colour, **group)
            traces.append(line(middle.evaluations, middle.median, name, colour, **group))
        style, legend = {"width": 1.5, "dash": "dot"}, {"showlegend": not middle}
        traces += _bundle(going, f"{name} (unfinished)", colour, style, group | legend)
    scale = log_axis(min(medians, default=None), max(medians, default=None))
    return figure(
        traces,
        "Evaluations",
        "Best fitness so far" + " (logarithmic)" * bool(scale),
        xaxis=budget_axis(log_scale),
        yaxis={"type": "linear"} | scale,
        **_legend(variants),
    )


def share_solved(variants: Sequence[Sample], log_scale: bool) -> Figure:
    until = _longest(variants)
    traces = [
        line(
            *curves.share_solved(variant.runs, until),
            variant.name,
            series(index),
            line={"shape": "hv"},
        )
        for index, variant in enumerate(variants)
        if variant.runs
    ]
    return figure(
        traces,
        "Budget of evaluations",
        "Share of runs solved",
        xaxis=budget_axis(log_scale),
        yaxis={"tickformat": ".0%", "range": [-0.02, 1.02]},
        **_legend(variants),
    )


def _legend(variants: Sequence[Sample]) -> dict[str, Any]:
    """Long names take a line each, which must not come out of the plot's own height."""
    lines = min(len(variants), sum(len(variant.name) + 12 for variant in variants) // 45)
    return {"showlegend": True, "height": 310 + 20 * lines, "margin": LEGEND_ROOM}


def _longest(variants: Sequence[Sample]) -> int:
    return max((run.evaluations for variant in variants for run in variant.runs), default=0)


def _bundle(
    bundled: Sequence[Curve], name: str, colour: str, style: dict[str, Any], more: dict[str, Any]
) -> list[Trace]:
    """Many curves as one trace with gaps, which draws far faster than a trace for each."""
    if not bundled:
        return []
    x, y = np.array([p for curve in bundled for p in (*curve, (None, None))], dtype=float).T.copy()
    more = {"showlegend": False, "hovertemplate": f"%{{y}}<extra>{label(name)}</extra>"} | more
    return [line(x, y, name, colour, line=style, **more)]
