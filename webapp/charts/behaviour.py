"""What a champion does: its answer all over a plane of two inputs, or an episode step by step."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

import neatcore
from neatcore.tasks import Replay
from webapp.charts.figures import MUTED, Figure, Trace, figure, label, line, series, soft

GRID = 70
MOST_EXAMPLES = 600
MOST_PANELS = 6
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down"]
UNIT = re.compile(r"\((.+)\)$")


def has_surface(champion: "neatcore.Champion") -> bool:
    inputs = champion.interface.inputs
    return not champion.recurrent and [item.kind for item in inputs] == ["number", "number"]


def surface_figure(
    champion: "neatcore.Champion", sensors: np.ndarray, targets: np.ndarray
) -> Figure:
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
        look = {"z": answers, "colorscale": "Viridis", "showscale": True, "zsmooth": "best"}
        traces = [plane | look, _examples(points, "Examples", {"color": MUTED}, len(points))]
    return figure(
        traces,
        inputs[0].name,
        inputs[1].name,
        xaxis={"range": [x[0], x[-1]], "showgrid": False},
        yaxis={"range": [y[0], y[-1]], "showgrid": False},
        showlegend=True,
    )


def _classes(outputs: np.ndarray, labels: list[Any], threshold: float) -> Trace:
    if outputs.shape[-1] == 1:
        ends = [soft(series(0), 0.5), soft("var(--surface)", 0.5), soft(series(1), 0.5)]
        return {
            "z": outputs[..., 0].round(4),
            "zmid": threshold,
            "zsmooth": "best",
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
    columns = list(zip(replay.names, np.array(replay.states, float).T, strict=True))
    panels: dict[str, list[tuple[str, np.ndarray]]] = defaultdict(list)
    for name, values in columns:
        panels[unit[1] if (unit := UNIT.search(name)) else "State"].append((name, values))
    actions = np.array(replay.actions)
    shown = dict(list(panels.items())[: MOST_PANELS - 1])
    if np.issubdtype(actions.dtype, np.number):
        name, unit_name = (
            ("Force (N)", "N") if replay.scene == "cart-poles" else ("Action", "Action")
        )
        shown[unit_name] = [(name, values) for values in actions.reshape(len(time), -1).T]

    traces: list[Trace] = []
    axes = {}
    for row, (title, curves) in enumerate(shown.items(), start=1):
        for name, values in curves:
            colour = series(len(traces))
            traces.append(line(time, values, name, colour, yaxis=f"y{row}", line={"width": 1.3}))
        top = 1 - (row - 1) / len(shown)
        axes["yaxis" if row == 1 else f"yaxis{row}"] = {
            "title": {"text": label(title)},
            "domain": [top - 0.82 / len(shown), top],
            "nticks": 3,
            "exponentformat": "none",
            "hoverformat": ".3~g",
            "fixedrange": True,
            "automargin": False,
        }
    end = max(time[-1], replay.seconds_per_step)
    return figure(
        traces,
        "Seconds",
        xaxis={"range": [0, end], "fixedrange": True, "anchor": "free", "position": 0},
        # run.css places the playhead by these margins.
        margin={"l": 64, "r": 12, "t": 30, "b": 40},
        legend={"itemwidth": 30, "font": {"size": 11}},
        hovermode="x unified",
        hoversubplots="axis",
        **axes,
    )
