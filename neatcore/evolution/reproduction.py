"""Making the next generation."""

from typing import NamedTuple

import numpy as np

from neatcore.evolution.crossover import cross, merge
from neatcore.evolution.mutation import (
    MOST_NEW_LINKS,
    MOST_NEW_NODES,
    Breeder,
    add_link,
    mutate,
    mutate_weights,
)
from neatcore.evolution.randomness import STREAM, chance, start_stream
from neatcore.evolution.selection import CHILD, MATING, MERGED, MUTANT, REFOCUSED, select
from neatcore.evolution.state import Controls, Ranking
from neatcore.genome.editing import EXTENT, Draft
from neatcore.genome.innovation import new_ledger
from neatcore.genome.population import LINK, NODE, Population, links_of, nodes_of
from neatcore.jit import frequent, inlined

REFOCUSED_LINK_RATE = 0.2
_HEADROOM = 2  # Room that is never written takes no memory.


class _Scratch(NamedTuple):
    matings: np.ndarray
    stream: np.ndarray
    ledger: np.ndarray
    extent: np.ndarray


class Nursery:
    """Breeds generations of one size. Each is overwritten by the next but one."""

    def __init__(self, size: int, like: Population) -> None:
        self.size = size
        matings, ledger = np.empty(size, MATING), new_ledger(size)
        self._scratch = _Scratch(matings, np.empty(1, STREAM), ledger, np.empty(1, EXTENT))
        self._room = self._other_room = self._new_room(0, 0, like)
        self._marks = np.empty(0, np.int64)

    def _new_room(self, links: int, nodes: int, like: Population) -> Population:
        return like._replace(
            links=np.empty(links * _HEADROOM, LINK),
            nodes=np.empty(nodes * _HEADROOM, NODE),
            link_start=np.zeros(self.size + 1, np.int64),
            node_start=np.zeros(self.size + 1, np.int64),
        )

    def reproduce(self, parents: Population, ranking: Ranking, controls: Controls) -> Population:
        scratch, room = self._scratch, self._other_room
        links, nodes, slots = _plan(parents, ranking, controls, scratch.stream, scratch.matings)
        if links > len(room.links) or nodes > len(room.nodes):
            room = self._new_room(links, nodes, parents)
        if slots > len(self._marks):
            self._marks = np.empty(2 * slots, np.int64)
        self._room, self._other_room = room, self._room
        links, nodes = _breed(parents, controls, scratch, self._marks, room)
        return Population(room.links[:links], room.nodes[:nodes], *room[2:])


@frequent
def _plan(
    parents: Population,
    ranking: Ranking,
    controls: Controls,
    stream: np.ndarray,
    matings: np.ndarray,
) -> tuple[int, int, int]:
    """Choose the parents. Returns room enough for all links, all nodes, and any one's slots."""
    select(parents, ranking, controls.rules[0], controls.tally[0], stream[0], matings)
    links = nodes = most_nodes = 0
    for mating in matings:
        own = len(nodes_of(parents, mating.fitter))
        links += len(links_of(parents, mating.fitter))
        if mating.kind == MERGED:
            own += len(nodes_of(parents, mating.other))
            links += len(links_of(parents, mating.other))
        nodes, most_nodes = nodes + own, max(most_nodes, own)
    links, nodes = links + len(matings) * MOST_NEW_LINKS, nodes + len(matings) * MOST_NEW_NODES
    return links, nodes, parents.sensors + most_nodes + MOST_NEW_NODES


@inlined
def _inherit(draft: Draft, parents: Population, parent: int) -> None:
    links, nodes = links_of(parents, parent), nodes_of(parents, parent)
    draft.size.links, draft.size.nodes = len(links), len(nodes)
    for index in range(len(links)):
        draft.links[index] = links[index]
    for index in range(len(nodes)):
        draft.nodes[index] = nodes[index]


@frequent
def _breed(
    parents: Population, controls: Controls, scratch: _Scratch, marks: np.ndarray, room: Population
) -> tuple[int, int]:
    rules, stream, count = controls.rules[0], scratch.stream[0], scratch.extent[0]
    breeder = Breeder(rules, controls.tally[0], stream, scratch.ledger)
    links = nodes = 0
    for index, mating in enumerate(scratch.matings):
        start_stream(stream, breeder.tally.key, breeder.tally.generation, index)
        draft = Draft(
            room.links[links:], room.nodes[nodes:], count, room.sensors, room.outputs, marks
        )
        _inherit(draft, parents, mating.fitter)
        mutated = mating.kind == MUTANT
        if mating.kind >= CHILD:
            other = links_of(parents, mating.other)
            alike = cross(draft, other, breeder)
            if mating.kind == MERGED:
                merge(draft, other, nodes_of(parents, mating.other))
            mutated = alike or chance(stream, rules.mutate_child_rate)
        if mutated:
            mutate(draft, breeder)
        elif mating.kind == REFOCUSED:
            if rules.add_link_rate > 0 and chance(stream, REFOCUSED_LINK_RATE):
                add_link(draft, breeder)
            else:
                mutate_weights(draft, breeder)
        links, nodes = links + count.links, nodes + count.nodes
        room.link_start[index + 1], room.node_start[index + 1] = links, nodes
    return links, nodes
