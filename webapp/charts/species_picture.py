"""Speciation over time, as in figure 7 of Stanley and Miikkulainen (section 5.8).

Generations run downward and each species is as wide as its share of the population, the oldest on
the left. Between two generations a species is a trapezoid; one that dies out is a triangle.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from webapp.charts.figures import LEGEND_ROOM, Figure, Trace, figure, whole_ticks


class Shade(NamedTuple):
    name: str
    colour: str


ORDINARY = Shade("Species", "var(--species)")
BRIGHT = Shade("1 SD above the mean", "var(--species-bright)")
BRIGHTEST = Shade("2 SD above", "var(--species-brightest)")
EXTINCT = Shade("Dying out", "var(--species-extinct)")
# Ordinary species take these in turn, so that each can be followed down the picture.
TONES = (ORDINARY.colour, "var(--species-second)", "var(--species-third)")

# Where more than this percentage of the population died out, wedges would cover the picture, so the
# later generation is drawn by itself as a row of blocks. One species dying alone keeps its wedge.
MOST_LOST = 40
MOST_LOST_BETWEEN_SAMPLES = 15

# Each border is an element of the page. With more, gaps part the species, though these fade where
# a stripe slants.
MOST_BORDERS = 300
PIXEL = 0.2  # percent of the picture's usual width
OVERLAP = 0.003  # of the picture's height: most of a pixel

type Point = tuple[float, float]
BREAK = (np.nan, np.nan)


class Seams(NamedTuple):
    gap: float
    """Left open on a patch's right to part it from the next species, in percent."""
    overlap: float
    """Added below a patch, in generations, or smoothing would leave a pale hairline there."""


@dataclass
class Patch:
    """A stretch of one species in one shade: (generation, left, right) from top to bottom."""

    shade: Shade
    edges: list[tuple[int, float, float]] = field(default_factory=list)


def run_mean_and_deviation(fitness: np.ndarray) -> tuple[float, float]:
    """Over all the networks of generations given as rows of (population, mean, std)."""
    population, mean, std = fitness[np.isfinite(fitness).all(axis=1)].T
    if not len(population):
        return np.nan, np.nan
    overall = np.average(mean, weights=population)
    return overall, np.sqrt(np.average(std**2 + (mean - overall) ** 2, weights=population))


def species_patches(
    rows: np.ndarray, fitness: np.ndarray, minimise: bool
) -> dict[int, list[Patch]]:
    """The patches of each species. A generation's strip ends at its number."""
    mean, deviation = run_mean_and_deviation(fitness)
    lead = (mean - rows["best"]) if minimise else (rows["best"] - mean)
    levels = (lead > 0) * ((lead >= deviation).astype(int) + (lead >= 2 * deviation))
    patches: dict[int, list[Patch]] = defaultdict(list)
    top = int(rows["generation"][0]) - 1
    above: dict[int, float] = {}
    for generation in np.unique(rows["generation"]).tolist():
        here = rows["generation"] == generation
        numbers, sizes = rows["species"][here].tolist(), rows["size"][here]
        below = dict(zip(numbers, (100 * sizes / sizes.sum()).tolist(), strict=True))
        level = dict(zip(numbers, levels[here].tolist(), strict=True))
        lost = [share for number, share in above.items() if number not in below]
        if generation > top + 1:
            too_many = sum(lost) > MOST_LOST_BETWEEN_SAMPLES
        else:
            too_many = sum(lost) > MOST_LOST and len(lost) > 1
        if too_many or not above:
            above = below
        upper = lower = 0.0
        for number in sorted(above | below):
            shade = (ORDINARY, BRIGHT, BRIGHTEST)[level[number]] if number in below else EXTINCT
            own = patches[number]
            start = (top, upper, upper + above.get(number, 0))
            if not own or own[-1].shade != shade or own[-1].edges[-1] != start:
                own.append(Patch(shade, [start]))
            own[-1].edges.append((generation, lower, lower + below.get(number, 0)))
            upper += above.get(number, 0)
            lower += below.get(number, 0)
        top, above = generation, below
    return patches


def species_figure(rows: np.ndarray, fitness: np.ndarray, minimise: bool) -> Figure:
    if not len(rows):
        return figure([])
    by_species = list(species_patches(rows, fitness, minimise).values())
    patches = list(chain(*by_species))
    span = [rows["generation"][-1], rows["generation"][0] - 1]
    # The more stripes there are, the finer the partings must be to leave the shades visible.
    width = float(np.clip(700 / len(rows), 0.2, 0.9))
    bordered = patches if len(patches) <= MOST_BORDERS else []
    seams = Seams(0 if bordered else PIXEL * width, OVERLAP * float(span[0] - span[1]))
    traces = [
        _fill(ORDINARY, chain(*by_species[turn :: len(TONES)]), tone, seams)
        | {"showlegend": not turn}
        for turn, tone in enumerate(TONES)
    ]
    traces += [_fill(shade, patches, shade.colour, seams) for shade in (BRIGHT, BRIGHTEST)]
    traces += [_wedges(patches), _borders(bordered, width), _hover(rows)]
    return figure(
        traces,
        "Share of the population",
        "Generation",
        xaxis={"range": [0, 100], "fixedrange": True, "ticksuffix": "%", "showgrid": False},
        yaxis={"range": span, "showgrid": False} | whole_ticks(span[0] - span[1]),
        legend={"itemclick": False, "itemdoubleclick": False},
        margin=LEGEND_ROOM | ({"l": 92} if span[0] >= 1000 else {}),  # for longer numbers
        hovermode="closest",
        hoverdistance=60,
        uirevision=False,  # The page answers a zoom with another figure, whose range must hold.
    )


def _fill(shade: Shade, patches: Iterable[Patch], colour: str, seams: Seams) -> Trace:
    """All the patches of a shade as one polygon, since Plotly makes an element for each path.

    Each is reached from the left edge and left the same way, which encloses no area.
    """
    points: list[Point] = []
    for patch in patches:
        if patch.shade == shade:
            outline = _outline(patch, seams)
            edge = (0, outline[0][1])
            points += [edge, *outline, outline[0], edge]
    return _area(points, shade, colour, {"width": 0})


def _wedges(patches: Iterable[Patch]) -> Trace:
    """These are outlined, so they must be separate paths."""
    outlines = [_outline(patch, Seams(0, 0)) for patch in patches if patch.shade == EXTINCT]
    points = [point for outline in outlines for point in (*outline, BREAK)]
    return _area(points, EXTINCT, EXTINCT.colour, {"color": "var(--line-strong)", "width": 0.5})


def _outline(patch: Patch, seams: Seams) -> list[Point]:
    *upper, (bottom, left, right) = patch.edges
    edges = [*upper, (bottom + seams.overlap, left, right)]
    down = [(left, y) for y, left, _ in edges]
    return down + [(max(left, right - seams.gap), y) for y, left, right in reversed(edges)]


def _area(points: list[Point], shade: Shade, colour: str, edge: dict[str, object]) -> Trace:
    edge = edge | {"simplify": False}
    return _path(points, name=shade.name, fill="toself", fillcolor=colour, line=edge)


def _borders(patches: Iterable[Patch], width: float) -> Trace:
    borders = [[(right, y) for y, _, right in patch.edges] for patch in patches]
    points = [point for border in borders for point in (*border, BREAK)]
    return _path(points, line={"color": "var(--surface)", "width": width}, showlegend=False)


def _path(points: list[Point], **style: object) -> Trace:
    x, y = np.array(points or [BREAK]).T.round(3)  # Without a point, it would leave the legend.
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", **style}


def _hover(rows: np.ndarray) -> Trace:
    """An invisible line through the middle of each species in each generation."""
    _, first, index = np.unique(rows["generation"], return_index=True, return_inverse=True)
    size = rows["size"]
    before = np.cumsum(size) - size
    middle = (before - before[first][index] + size / 2) / np.add.reduceat(size, first)[index]
    return {
        "x": (100 * middle).round(2),
        "y": rows["generation"],
        "customdata": np.column_stack([rows["species"], size, rows["best"]]),
        "mode": "none",
        "showlegend": False,
        "hovertemplate": "Species %{customdata[0]} in generation %{y:,}<br>"
        "%{customdata[1]:,} networks, best fitness %{customdata[2]:,.4~r}<extra></extra>",
    }
