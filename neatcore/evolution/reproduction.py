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
from neatcore.genome.innovation import clear, new_ledger
from neatcore.genome.population import LINK, NODE, Population, links_of, nodes_of
from neatcore.jit import frequent, inlined

REFOCUSED_LINK_RATE = 0.2


class Nursery(NamedTuple):
    """Scratch, which serves every generation of one size."""

    matings: np.ndarray
    stream: np.ndarray
    ledger: np.ndarray
    extent: np.ndarray

    @classmethod
    def of(cls, offspring: int) -> Nursery:
        matings, ledger = np.empty(offspring, MATING), new_ledger(offspring)
        return cls(matings, np.empty(1, STREAM), ledger, np.empty(1, EXTENT))


def reproduce(
    parents: Population, ranking: Ranking, controls: Controls, nursery: Nursery
) -> Population:
    """As many offspring as the nursery is for."""
    size, sensors, outputs = len(nursery.matings), parents.sensors, parents.outputs
    links, nodes, most_nodes = _plan(parents, ranking, controls, nursery.stream, nursery.matings)
    room = Population(
        np.empty(links + size * MOST_NEW_LINKS, LINK),
        np.empty(nodes + size * MOST_NEW_NODES, NODE),
        np.zeros(size + 1, np.int64),
        np.zeros(size + 1, np.int64),
        sensors,
        outputs,
    )
    marks = np.empty(sensors + most_nodes + MOST_NEW_NODES, np.int64)
    links, nodes = _breed(parents, controls, nursery, marks, room)
    return Population(
        room.links[:links], room.nodes[:nodes], room.link_start, room.node_start, sensors, outputs
    )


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
    parents: Population, controls: Controls, nursery: Nursery, marks: np.ndarray, room: Population
) -> tuple[int, int]:
    rules, stream, count = controls.rules[0], nursery.stream[0], nursery.extent[0]
    breeder = Breeder(rules, controls.tally[0], stream, nursery.ledger)
    clear(nursery.ledger)
    links = nodes = 0
    for index, mating in enumerate(nursery.matings):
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
