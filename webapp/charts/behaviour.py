"""What a champion does: its answer all over a plane of two inputs, or an episode step by step."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

import neatcore
from neatcore.tasks import Replay
from webapp.charts.figures import (
    LEGEND_ROOM,
    MUTED,
    Figure,
    Trace,
    figure,
    label,
    line,
    series,
    soft,
)

GRID = 70
MOST_EXAMPLES = 600
MOST_CURVES = 8
STATE_PANELS = 4
MOST_TURNS = 150
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down"]
UNIT = re.compile(r"(.+) \((.+)\)")


def has_surface(champion: neatcore.Champion) -> bool:
    inputs = champion.interface.inputs
    return not champion.recurrent and [item.kind for item in inputs] == ["number", "number"]


def surface_figure(champion: neatcore.Champion, sensors: np.ndarray, targets: np.ndarray) -> Figure:
    """The champion's output over the plane, in raw units, under its training examples."""
    low, high = sensors.min(axis=0), sensors.max(axis=0)
    margin = 0.12 * np.where(high > low, high - low, 1)
    axes = np.linspace(low - margin, high + margin, GRID)
    grid = np.stack(np.meshgrid(*axes.T), axis=-1).reshape(-1, 2)
    outputs = champion.network().activate_rows(grid).reshape(GRID, GRID, -1)

    interface = champion.interface
    inputs = [item for item in interface.inputs if isinstance(item, neatcore.NumberInput)]
    scale, offset = np.array([(item.scale, item.offset) for item in inputs]).T
    x, y = (axes * scale + offset).T
    shown = slice(None, None, -(-len(sensors) // MOST_EXAMPLES))
    points = sensors[shown] * scale + offset
    plane = {"type": "heatmap", "x": x, "y": y, "name": "Output", "showscale": False}
    if isinstance(interface.answer, neatcore.Choice):
        labels = interface.answer.labels
        traces = [plane | _classes(outputs, labels, interface.threshold)]
        for index, name in enumerate(labels):
            marker = {"color": series(index), "symbol": SYMBOLS[index % len(SYMBOLS)]}
            own = points[np.ravel(targets[shown]) == index]
            traces.append(_examples(own, f"Should be {name}", marker, len(points)))
    else:
        answers = outputs[..., 0] * interface.answer.scale[0] + interface.answer.offset[0]
        look = {"z": answers, "colorscale": "Viridis", "showscale": True, "zsmooth": "fast"}
        traces = [plane | look, _examples(points, "Examples", {"color": MUTED}, len(points))]
    return figure(
        traces,
        inputs[0].name,
        inputs[1].name,
        xaxis={"range": [x[0], x[-1]], "showgrid": False},
        yaxis={"range": [y[0], y[-1]], "showgrid": False},
        showlegend=True,
        margin=LEGEND_ROOM,
    )


def _classes(outputs: np.ndarray, labels: list[Any], threshold: float) -> Trace:
    if outputs.shape[-1] == 1:
        ends = [soft(series(0), 0.5), soft("var(--surface)", 0.5), soft(series(1), 0.5)]
        return {
            "z": outputs[..., 0].round(4),
            "zmid": threshold,
            "zsmooth": "fast",
            "colorscale": list(zip([0, 0.5, 1], ends, strict=True)),
            "hovertemplate": "Output %{z:.3f}<extra></extra>",
        }
    last = len(labels) - 1
    return {
        "z": outputs.argmax(axis=-1),
        "zmin": 0,
        "zmax": last,
        "colorscale": [(index / last, soft(series(index), 0.3)) for index in range(last + 1)],
        "hoverinfo": "skip",
    }


def _examples(points: np.ndarray, name: str, marker: dict[str, Any], total: int) -> Trace:
    look = {"size": 14 if total < 20 else 7, "line": {"color": "var(--surface)", "width": 1}}
    x, y = points.T
    return {"x": x, "y": y, "name": label(name), "mode": "markers", "marker": marker | look}


def episode_figure(replay: Replay) -> Figure:
    """The state and the action against time, with a panel for each unit."""
    time = np.arange(len(replay.states)) * replay.seconds_per_step
    panels = _panels(replay)
    traces: list[Trace] = []
    names = []
    axes: dict[str, Any] = {}
    for row, ((unit, _), curves) in enumerate(panels.items(), start=1):
        top, height = 1 - (row - 1) / len(panels), 0.76 / len(panels)
        axes["yaxis" if row == 1 else f"yaxis{row}"] = {
            "title": {"text": label(unit), "font": {"size": 11}},
            "domain": [top - height, top],
            "nticks": 3,
            "ticklabelstandoff": 2,
            "tickfont": {"size": 10},
            "tickformat": ".2~g",
            "hoverformat": ".3~g",
            "fixedrange": True,
            "automargin": False,
        }
        for index, (name, values) in enumerate(curves):
            trace = line(time, values, name, series(index), yaxis=f"y{row}", line={"width": 1.5})
            traces.append(trace | {"opacity": 0.45 if _chatters(values) else 1})
            names.append(_name_beside(trace, top - height * (index + 0.5) / len(curves)))
    end = max(time[-1], replay.seconds_per_step)
    return figure(
        traces,
        "Seconds",
        xaxis={"range": [0, end], "fixedrange": True, "anchor": "free", "automargin": False},
        margin={"l": 56, "r": 108, "t": 4, "b": 40},  # run.css places the playhead by these
        annotations=names,
        showlegend=False,
        hovermode="x unified",
        hoversubplots="axis",
        **axes,
    )


def _panels(replay: Replay) -> dict[tuple[str, int], list[tuple[str, np.ndarray]]]:
    """The first few curves of the state, then the action, by unit and panel of that unit.

    Names give their units in brackets. Curves without one are spread over several panels.
    """
    panels = defaultdict(list)
    curves = list(zip(replay.names, np.array(replay.states, float).T, strict=True))[:MOST_CURVES]
    for index, (name, values) in enumerate(curves):
        if match := UNIT.fullmatch(name):
            panels[match[2], 0].append((match[1], values))
        else:
            panels["", index * STATE_PANELS // len(curves)].append((name, values))
    actions = np.array(replay.actions)
    if np.issubdtype(actions.dtype, np.number):
        name, unit = ("force", "N") if replay.scene == "cart-poles" else ("action", "")
        panels[unit, -1] = [(name, values) for values in actions.reshape(len(actions), -1).T]
    return panels


def _chatters(values: np.ndarray) -> bool:
    """Whether a curve turns so often that it is drawn as a solid band, hiding what lies behind."""
    slopes = np.diff(values.astype(float))
    return int(np.count_nonzero(slopes[1:] * slopes[:-1] < 0)) > MOST_TURNS


def _name_beside(trace: Trace, y: float) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "x": 1, "y": y, "xshift": 4, "showarrow": False}
    font = {"size": 11, "color": trace["line"]["color"]}
    return {"text": trace["name"], "font": font, "xanchor": "left", "yanchor": "middle", **place}
