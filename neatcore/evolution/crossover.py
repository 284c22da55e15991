"""Crossover by historical markings."""

import numpy as np

from neatcore.evolution.mutation import Breeder
from neatcore.evolution.randomness import ahead, chance, skip
from neatcore.genome.editing import Draft, has_link, insert_node
from neatcore.genome.order import closes_loop, connect
from neatcore.jit import helper, inlined
from neatcore.simd import where


@inlined
def cross(draft: Draft, other: np.ndarray, breeder: Breeder) -> bool:
    """Blend the links of the `other` parent into a copy of the fitter one.

    Unmatched genes come from the fitter parent alone, so the child has its topology, and with it
    its order of nodes. Returns whether the parents were at distance 0.
    """
    averaging = chance(breeder.stream, breeder.rules.averaging_rate)
    alike = len(other) == draft.size.links
    stay_disabled, position = breeder.rules.stay_disabled_rate, 0
    state, matches = breeder.stream.state, 0
    for link in draft.links[: draft.size.links]:
        while position < len(other) and other[np.uint64(position)].innovation < link.innovation:
            position += 1
        if position == len(other) or other[np.uint64(position)].innovation != link.innovation:
            alike = False
            continue
        match, position = other[np.uint64(position)], position + 1
        alike &= match.weight == link.weight
        # Branches here would be mispredicted at every other gene.
        (pick, luck), matches = ahead(state, matches), matches + 1
        theirs = pick < 0.5
        mean = 0.5 * link.weight + 0.5 * match.weight
        link.weight = mean if averaging else where(theirs, match.weight, link.weight)
        if not (link.enabled & match.enabled):
            inherited = averaging | (theirs & match.enabled) | (~theirs & link.enabled)
            link.enabled = inherited & (luck >= stay_disabled)
    skip(breeder.stream, matches)
    return alike


@helper
def _slot_for(draft: Draft, nodes: np.ndarray, slot: int) -> int:
    """The child's slot for the other parent's `slot`. The child gains the node if it lacks it."""
    if slot < draft.sensors:
        return slot
    node = nodes[slot - draft.sensors]
    for place in range(draft.size.nodes):
        if draft.nodes[place].id == node.id:
            return draft.sensors + place
    slot = draft.sensors + draft.size.nodes
    insert_node(draft, slot, node.id, node.activation)
    return slot


@helper
def merge(draft: Draft, links: np.ndarray, nodes: np.ndarray) -> None:
    """Add the other parent's unmatched genes, bar those that repeat a link or close a loop."""
    position = 0
    for link in links:
        while position < draft.size.links and draft.links[position].innovation < link.innovation:
            position += 1
        if position < draft.size.links and draft.links[position].innovation == link.innovation:
            continue
        source = _slot_for(draft, nodes, np.int64(link.source))
        target = _slot_for(draft, nodes, np.int64(link.target))
        if not has_link(draft, source, target) and (
            link.recurrent or not closes_loop(draft, source, target)
        ):
            connect(draft, link.innovation, source, target, link.weight, link.recurrent)
            draft.links[position].enabled = link.enabled
