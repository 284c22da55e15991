"""Where each node of a champion's diagram goes: columns from the inputs to the outputs."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from neatcore.champion import Champion, Link, Node

MAX_INPUTS = 24
"""Beyond this many inputs, those with no enabled link are left out."""
_SWEEPS = 3
_STEPS_PER_ROW = 3
_CLEARANCE = 0.45  # rows between a node's centre and a link that only passes by


@dataclass(frozen=True)
class Layout:
    nodes: list[Node]
    links: list[Link]
    column: dict[int, int]
    row: dict[int, float]
    """By node id. Two nodes of a column are at least one row apart."""
    columns: int
    rows: int
    omitted_inputs: int


def lay_out(champion: Champion) -> Layout:
    nodes = _visible_nodes(champion)
    shown = {node.id for node in nodes}
    links = [link for link in champion.links if link.source in shown]
    column = _columns(nodes, links)
    members: list[list[int]] = [[] for _ in range(max(column.values()) + 1)]
    for node in sorted(column):
        members[column[node]].append(node)
    # Hidden columns get spare rows, so that their nodes can step out of the way of links.
    widest = max((len(ids) for ids in members[1:-1]), default=0)
    rows = max(len(members[0]), len(members[-1]), widest + widest // 2 + 2, len(members) // 2)
    row = {
        node: (place + 0.5) * rows / len(ids) - 0.5
        for ids in members
        for place, node in enumerate(ids)
    }
    neighbours = defaultdict(list)
    enabled = [link for link in links if link.enabled]
    for link in enabled:
        neighbours[link.source].append(link.target)
        neighbours[link.target].append(link.source)
    for _ in range(_SWEEPS):
        for index, ids in enumerate(members[1:-1], start=1):
            wanted = {node: fmean(row[n] for n in neighbours[node] or [node]) for node in ids}
            row |= _place(wanted, _passing_rows(index, enabled, column, row), rows)
    return Layout(nodes, links, column, row, len(members), rows, len(champion.nodes) - len(nodes))


def _visible_nodes(champion: Champion) -> list[Node]:
    if len(champion.interface.sensors) <= MAX_INPUTS:
        return list(champion.nodes)
    linked = {link.source for link in champion.enabled_links}
    return [node for node in champion.nodes if node.kind != "input" or node.id in linked]


def _columns(nodes: list[Node], links: list[Link]) -> dict[int, int]:
    """A hidden node stands one column after the furthest node that feeds it forward."""
    sources = defaultdict(list)
    for link in links:
        if not link.recurrent:
            sources[link.target].append(link.source)
    column = {node.id: 0 for node in nodes if node.activation is None}
    for node in nodes:
        if node.kind == "hidden":
            column[node.id] = 1 + max((column.get(s, 0) for s in sources[node.id]), default=0)
    last = max(column.values()) + 1
    return column | {node.id: last for node in nodes if node.kind == "output"}


def _passing_rows(
    index: int, links: list[Link], column: dict[int, int], row: dict[int, float]
) -> list[float]:
    """The rows at which straight links cross a column without ending there."""
    return [
        row[link.source] + (row[link.target] - row[link.source]) * (index - start) / (end - start)
        for link in links
        if (start := column[link.source]) < index < (end := column[link.target])
    ]


def _place(wanted: dict[int, float], passing: list[float], rows: int) -> dict[int, float]:
    """Give each node the free row that is near its wish and clear of passing links."""
    # With many nodes, only whole rows are sure to leave room for all.
    steps = _STEPS_PER_ROW if 2 * len(wanted) <= rows else 1
    slots = np.arange((rows - 1) * steps + 1) / steps
    overlap = 1 - np.abs(slots[:, None] - np.array(passing)) / _CLEARANCE
    cost = 8 * np.sqrt(overlap.clip(0).sum(axis=1))
    chosen = []
    for wish in sorted(wanted.values()):
        best = int(np.argmin(cost + np.abs(slots - wish)))
        cost[max(best - steps + 1, 0) : best + steps] = np.inf
        chosen.append(float(slots[best]))
    return dict(zip(sorted(wanted, key=wanted.__getitem__), sorted(chosen), strict=True))
