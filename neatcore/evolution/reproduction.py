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


class _Scratch(NamedTuple):
    stream: np.ndarray
    ledger: np.ndarray
    size: np.ndarray
    marks: np.ndarray


def reproduce(parents: Population, ranking: Ranking, size: int, controls: Controls) -> Population:
    """Exactly `size` offspring."""
    matings, stream = np.empty(size, MATING), np.empty(1, STREAM)
    links, nodes, most_nodes = _plan(parents, ranking, controls, stream, matings)
    room = Population(
        np.empty(links + size * MOST_NEW_LINKS, LINK),
        np.empty(nodes + size * MOST_NEW_NODES, NODE),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1, np.int64),
        parents.sensors,
        parents.outputs,
    )
    marks = np.empty(parents.sensors + most_nodes + MOST_NEW_NODES, np.int64)
    scratch = _Scratch(stream, new_ledger(size), np.empty(1, EXTENT), marks)
    links, nodes = _breed(parents, matings, controls, room, scratch)
    return Population(room.links[:links], room.nodes[:nodes], *room[2:])


@frequent
def _plan(
    parents: Population,
    ranking: Ranking,
    controls: Controls,
    stream: np.ndarray,
    matings: np.ndarray,
) -> tuple[int, int, int]:
    """Choose the parents. Returns the links and nodes inherited, and the most nodes of any one."""
    select(parents, ranking, controls.rules[0], controls.tally[0], stream[0], matings)
    links = nodes = most_nodes = 0
    for mating in matings:
        own = len(nodes_of(parents, mating.fitter))
        links += len(links_of(parents, mating.fitter))
        if mating.kind == MERGED:
            own += len(nodes_of(parents, mating.other))
            links += len(links_of(parents, mating.other))
        nodes, most_nodes = nodes + own, max(most_nodes, own)
    return links, nodes, most_nodes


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
    parents: Population,
    matings: np.ndarray,
    controls: Controls,
    room: Population,
    scratch: _Scratch,
) -> tuple[int, int]:
    rules, stream, count = controls.rules[0], scratch.stream[0], scratch.size[0]
    breeder = Breeder(rules, controls.tally[0], stream, scratch.ledger)
    links = nodes = 0
    for index in range(len(matings)):
        mating = matings[index]
        start_stream(stream, breeder.tally.key, breeder.tally.generation, index)
        draft = Draft(
            room.links[links:], room.nodes[nodes:], count, room.sensors, room.outputs, scratch.marks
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
