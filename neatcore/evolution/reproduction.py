"""Making the next generation."""

from typing import Any

import numpy as np

from neatcore.evolution.crossover import cross
from neatcore.evolution.mutation import (
    MOST_NEW_LINKS,
    MOST_NEW_NODES,
    Breeder,
    add_link,
    mutate,
    mutate_weights,
)
from neatcore.evolution.randomness import STREAM, chance, start_stream
from neatcore.evolution.selection import CHILD, MATING, MUTANT, REFOCUSED, select
from neatcore.evolution.state import Ranking
from neatcore.genome.editing import EXTENT, Draft
from neatcore.genome.innovation import new_ledger
from neatcore.genome.population import LINK, NODE, Population, links_of
from neatcore.jit import inlined, kernel

REFOCUSED_LINK_RATE = 0.2


def reproduce(
    parents: Population, ranking: Ranking, size: int, rules: Any, tally: Any
) -> Population:
    """Exactly `size` offspring."""
    matings, stream = np.empty(size, MATING), np.empty(1, STREAM)[0]
    links, nodes, most_nodes = _plan(parents, ranking, rules, tally, stream, matings)
    room = Population(
        np.empty(links + size * MOST_NEW_LINKS, LINK),
        np.empty(nodes + size * MOST_NEW_NODES, NODE),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1, np.int64),
        parents.sensors,
        parents.outputs,
    )
    marks = np.empty(parents.sensors + most_nodes + MOST_NEW_NODES, np.int64)
    breeder = Breeder(rules, tally, stream, new_ledger(size))
    links, nodes = _breed(parents, matings, breeder, room, np.empty(1, EXTENT)[0], marks)
    return Population(room.links[:links], room.nodes[:nodes], *room[2:])


@kernel
def _plan(
    parents: Population, ranking: Ranking, rules: Any, tally: Any, stream: Any, matings: np.ndarray
) -> tuple[int, int, int]:
    """Choose the parents. Returns the links and nodes inherited, and the most nodes of any one."""
    select(parents, ranking, rules, tally, stream, matings)
    links = nodes = most_nodes = 0
    for mating in matings:
        own = parents.node_start[mating.fitter + 1] - parents.node_start[mating.fitter]
        links += len(links_of(parents, mating.fitter))
        nodes, most_nodes = nodes + own, max(most_nodes, own)
    return links, nodes, most_nodes


@inlined
def _inherit(draft: Draft, parents: Population, parent: int) -> None:
    links = links_of(parents, parent)
    nodes = parents.nodes[parents.node_start[parent] : parents.node_start[parent + 1]]
    draft.count.links, draft.count.nodes = len(links), len(nodes)
    for index in range(len(links)):
        draft.links[index] = links[index]
    for index in range(len(nodes)):
        draft.nodes[index] = nodes[index]


@kernel
def _breed(
    parents: Population,
    matings: np.ndarray,
    breeder: Breeder,
    room: Population,
    count: Any,
    marks: np.ndarray,
) -> tuple[int, int]:
    rules, stream = breeder.rules, breeder.stream
    links = nodes = 0
    for index in range(len(matings)):
        mating = matings[index]
        start_stream(stream, breeder.tally.key, breeder.tally.generation, index)
        draft = Draft(
            room.links[links:], room.nodes[nodes:], count, room.sensors, room.outputs, marks
        )
        _inherit(draft, parents, mating.fitter)
        mutated = mating.kind == MUTANT
        if mating.kind == CHILD:
            alike = cross(draft, links_of(parents, mating.other), breeder)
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
