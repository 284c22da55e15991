"""Figures 1 to 5 of the paper on FS-NEAT and FD-NEAT, redrawn from our runs."""

from collections.abc import Sequence
from typing import NamedTuple

from neatcore import METHODS
from neatcore.analysis.features import FEATURE_MEASURES
from neatcore.analysis.reproductions import Reproduction
from neatcore.analysis.reproductions.report import Point
from webapp.charts.figures import Figure, Trace, figure, line, series

_AXES = {"samples": "Samples", "initial_hidden_nodes": "Initial hidden nodes"}
_SAMPLES_AXIS = {"type": "log", "tickvals": [4, 10, 20, 50, 100, 200, 500, 1000]}
_QUANTITIES = {"accuracy": "Test accuracy", "generations": "Generations", **FEATURE_MEASURES}
_SHARES = ("accuracy", "frequency", "thresholded_frequency")
_EXPLANATIONS = {
    "accuracy": "The share of held-out rows that the champion classifies correctly.",
    "generations": "Generations until all training rows are right, or until the limit.",
    "frequency": "The share of the last population with a link from an input.",
    "thresholded_frequency": "The same share, counting only links stronger than 0.5.",
    "weight_sum": "The total strength of the champion's links from an input.",
}
# The number of the figure in which the paper draws each quantity.
_FIGURES = {
    "samples": {"accuracy": "1a", "generations": "1b"},
    "initial_hidden_nodes": dict(zip(_QUANTITIES, "23445", strict=True)),
}


class Panel(NamedTuple):
    name: str
    title: str
    explanation: str
    quantity: str
    inputs: int


def panels(reproduction: Reproduction) -> list[Panel]:
    if not reproduction.axis:
        return []
    problems = reproduction.spec["sweep"].get("inputs") or [reproduction.spec["options"]["inputs"]]
    return [
        Panel(
            f"figure-{number}-{quantity}-2-of-{inputs}",
            f"Figure {number}: {_QUANTITIES[quantity].lower()}, 2\xa0of\xa0{inputs}",
            _EXPLANATIONS[quantity],
            quantity,
            inputs,
        )
        for quantity, number in _FIGURES[reproduction.axis].items()
        for inputs in problems
    ]


def redrawn(reproduction: Reproduction, points: Sequence[Point]) -> dict[str, Figure]:
    return {panel.name: _draw(reproduction, panel, points) for panel in panels(reproduction)}


def _draw(reproduction: Reproduction, panel: Panel, points: Sequence[Point]) -> Figure:
    axis, traces = reproduction.axis or "", []
    for index, method in enumerate(reproduction.spec["sweep"]["method"]):
        title, colour = METHODS[method].title, series(index)
        ours = [point for point in points if (point.method, point.inputs) == (method, panel.inputs)]
        if panel.quantity in FEATURE_MEASURES:
            for inputs, dash in (("relevant", "solid"), ("irrelevant", "dot")):
                key = f"{panel.quantity}_{inputs}"
                traces += _curve(ours, key, f"{title}, {inputs}", colour, dash)
        else:
            traces += _curve(ours, panel.quantity, title, colour, "solid")
        stated = [
            published
            for published in reproduction.published
            if (published.where["method"], published.statistic) == (method, panel.quantity)
            and published.where.get("inputs", panel.inputs) == panel.inputs
        ]
        if stated:
            x, y = [each.where[axis] for each in stated], [each.value for each in stated]
            marker = {"symbol": "diamond-open", "size": 12, "line": {"width": 2}}
            diamonds = line(x, y, f"{title}, published", colour)
            traces.append(diamonds | {"mode": "markers", "marker": marker})
    xaxis = _SAMPLES_AXIS if axis == "samples" else {"dtick": 1}
    # Plotly would centre a flat line at 1 on an axis from 0 to 2.
    yaxis = {"autorangeoptions": {"clipmax": 1.05}} if panel.quantity in _SHARES else {}
    titles = _AXES[axis], _QUANTITIES[panel.quantity]
    return figure(traces, *titles, xaxis=xaxis, yaxis=yaxis, showlegend=True)


def _curve(points: Sequence[Point], key: str, name: str, colour: str, dash: str) -> list[Trace]:
    if not points:
        return []
    x, y = [point.x for point in points], [point.means[key] for point in points]
    bars = {"array": [point.sds[key] for point in points], "thickness": 1, "width": 2}
    marker = {"size": 6, "symbol": "circle" if dash == "solid" else "circle-open"}
    trace = line(x, y, name, colour, line={"dash": dash}, error_y=bars, marker=marker)
    return [trace | {"mode": "lines+markers"}]
