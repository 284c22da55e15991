"""How many runs ended: distributions, the result of a sweep, and the inputs that they chose."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from neatcore import RunResult
from neatcore.analysis import Design, Estimate, FeatureReport, Measure
from neatcore.analysis.reproductions import Sample
from neatcore.analysis.summary import typical
from webapp.charts.experiment_curves import budget_axis
from webapp.charts.figures import (
    MUTED,
    Figure,
    Trace,
    figure,
    label,
    line,
    series,
    soft,
    whole_ticks,
)

# In one chart. With more runs than this, only the outliers are dots.
MOST_DOTS = 400
MOST_INPUTS = 20


def evaluations(variants: Sequence[Sample], log_scale: bool) -> Figure:
    """What each run took to solve or, marked with a cross, what it spent without solving."""
    traces = []
    for index, variant in enumerate(variants):
        spent = [run.evaluations_to_solve or run.evaluations for run in variant.runs]
        traces += _box(variants, index, spent)
        if unsolved := sorted({run.evaluations for run in variant.runs if not run.solved}):
            count = sum(not run.solved for run in variant.runs)
            crosses = {"mode": "markers", "marker": {"symbol": "x-thin-open", "size": 14}}
            name = f"{variant.name} ({count:,} unsolved)"
            crossed = line(unsolved, [index] * len(unsolved), name, series(index))
            traces.append(crossed | crosses | {"hoverinfo": "x+name"})
    return _boxes(traces, variants, "Evaluations", budget_axis(log_scale) | {"rangemode": "tozero"})


def distribution(variants: Sequence[Sample], measure: Measure) -> Figure:
    traces = [
        trace
        for index, variant in enumerate(variants)
        for trace in _box(variants, index, measure.known(variant.runs)[1])
    ]
    values = np.concatenate([[], *(trace["x"] for trace in traces)])
    counts = measure.key in ("links", "hidden_nodes") and len(values)
    return _boxes(traces, variants, measure.title, whole_ticks(np.ptp(values)) if counts else {})


def sweep(
    lines: Mapping[str, Mapping[Any, Sequence[RunResult]]],
    setting: str,
    measure: Measure,
    design: Design,
) -> Figure:
    """`lines` holds each line's runs by their value of the swept setting."""
    traces, named = [], False
    for index, (name, points) in enumerate(lines.items()):
        estimates = [typical(runs, measure, design) for runs in points.values()]
        named = isinstance(next(iter(points)), str)
        if any(estimate.value is not None for estimate in estimates):
            x = [label(value) for value in points] if named else list(points)
            trace = line(
                x, np.array([e.value for e in estimates], float), name or "All runs", series(index)
            )
            mode = "markers" if named else "lines+markers"
            traces.append(
                trace | {"mode": mode, "marker": {"size": 8}, "error_y": _bars(estimates)}
            )
    return figure(
        traces,
        setting,
        f"{'Median' if measure.missing_is_last else 'Mean'} {measure.title.lower()}",
        xaxis={"type": "category" if named else "linear"},
        scattermode="group" if named else "overlay",
        uirevision=measure.key,
    )


def inputs(report: FeatureReport | None) -> Figure:
    """The share of champions that use each of the most used inputs."""
    if report is None:
        return figure([])
    top = report.inputs[:MOST_INPUTS]
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": "Champions",
        "x": [each.used.value for each in top],
        "y": [label(each.name) for each in top],
        "marker": {"color": [soft(MUTED, 0.4) if i.relevant is False else series(0) for i in top]},
        "error_x": _bars([each.used for each in top]) | {"color": "var(--text)"},
    }
    names = {"tickvals": bars["y"], "ticktext": [_wrapped(each.name, lines=1) for each in top]}
    return figure(
        [bars],
        "Champions that use the input",
        xaxis={"tickformat": ".0%", "range": [0, 1.02]},
        yaxis={"type": "category", "autorange": "reversed", **names},
        height=max(220, 70 + 26 * len(top)),
    )


def _bars(estimates: Sequence[Estimate]) -> dict[str, Any]:
    def reach(low: float | None, high: float | None) -> float | None:
        return None if low is None or high is None else high - low

    return {
        "array": [reach(estimate.value, estimate.high) for estimate in estimates],
        "arrayminus": [reach(estimate.low, estimate.value) for estimate in estimates],
        "thickness": 1.2,
        "width": 3,
    }


def _box(variants: Sequence[Sample], index: int, values: Any) -> list[Trace]:
    if not len(values):
        return []
    box = {
        "type": "box",
        "orientation": "h",
        "name": label(variants[index].name),
        "x": values,
        "y0": index,
        "width": 0.55,
        "boxpoints": "all" if sum(len(v.runs) for v in variants) <= MOST_DOTS else "outliers",
        "pointpos": 0,
        "jitter": 0.7,
        "line": {"color": series(index), "width": 1.5},
        "fillcolor": soft(series(index)),
        "marker": {"size": 8 if len(values) < 15 else 5, "opacity": 0.6},
        "hoverinfo": "x",
    }
    return [box]


def _boxes(
    traces: list[Trace], variants: Sequence[Sample], title: str, xaxis: dict[str, Any]
) -> Figure:
    names = {
        "tickvals": list(range(len(variants))),
        "ticktext": [_wrapped(variant.name, lines=3) for variant in variants],
        "range": [len(variants) - 0.5, -0.5],
        "showgrid": False,
        "fixedrange": True,
    }
    height = max(240, 70 + 52 * len(variants))
    return figure(traces, title, xaxis=xaxis, yaxis=names, showlegend=False, height=height)


def _wrapped(name: str, lines: int) -> str:
    """A name narrow enough for an axis on a phone."""
    if lines == 1:
        return label(name if len(name) <= 24 else f"{name[:23]}…")
    return "<br>".join(map(label, textwrap.wrap(name, 24, max_lines=lines, placeholder="…")))
