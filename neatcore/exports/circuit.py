"""The part of a champion that computes, in the form that the executable exports share."""

from collections import defaultdict
from typing import NamedTuple

from neatcore.champion import Champion


class Neuron(NamedTuple):
    id: int
    activation: str
    delay: int
    """In a recurrent network, the pass on which it first fires."""
    incoming: list[tuple[int, float]]
    """(source, weight), by innovation number."""


def live_neurons(champion: Champion) -> list[Neuron]:
    """The neurons that a signal reaches, in order of computation. All others stay at 0."""
    delays = champion.delays
    incoming = defaultdict(list)
    for link in champion.enabled_links:
        if link.source in delays:
            incoming[link.target].append((link.source, link.weight))
    return [
        Neuron(node.id, node.activation, delays[node.id], incoming[node.id])
        for node in champion.nodes
        if node.activation and node.id in delays
    ]


def first_passes(champion: Champion) -> int:
    """How many passes a recurrent network makes in its first step after a reset."""
    delays = champion.delays
    return max(delays.get(node.id, 1) for node in champion.outputs)
