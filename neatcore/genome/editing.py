"""Edits to one genome that keep the invariants of `Population`."""

from typing import Any, NamedTuple

import numpy as np

from neatcore.jit import helper, inlined

EXTENT = np.dtype([("links", np.int64), ("nodes", np.int64)])


class Draft(NamedTuple):
    """A genome under construction. Its arrays have room beyond the genes that `size` counts."""

    links: np.ndarray
    nodes: np.ndarray
    size: Any
    """An EXTENT record."""
    sensors: int
    outputs: int
    marks: np.ndarray
    """Scratch, one integer for each slot."""


@inlined
def node_id(draft: Draft, slot: int) -> int:
    return slot if slot < draft.sensors else draft.nodes[slot - draft.sensors].id


@inlined
def is_output(draft: Draft, slot: int) -> bool:
    return draft.sensors <= node_id(draft, slot) < draft.sensors + draft.outputs


@helper
def has_link(draft: Draft, source: int, target: int) -> bool:
    for index in range(draft.size.links):
        if draft.links[index].source == source and draft.links[index].target == target:
            return True
    return False


@helper
def insert_link(
    draft: Draft, innovation: int, source: int, target: int, weight: float, recurrent: bool
) -> None:
    links, index = draft.links, draft.size.links
    while index > 0 and links[index - 1].innovation > innovation:
        links[index] = links[index - 1]
        index -= 1
    link = links[index]
    link.innovation, link.source, link.target = innovation, source, target
    link.weight, link.enabled, link.recurrent = weight, True, recurrent
    draft.size.links += 1


@helper
def delete_link(draft: Draft, index: int) -> None:
    draft.size.links -= 1
    for later in range(index, draft.size.links):
        draft.links[later] = draft.links[later + 1]


@helper
def insert_node(draft: Draft, slot: int, identity: int, activation: int) -> None:
    """Put a node in `slot`, moving the nodes from there on up by one."""
    nodes, place = draft.nodes, slot - draft.sensors
    for index in range(draft.size.nodes, place, -1):
        nodes[index] = nodes[index - 1]
    nodes[place].id, nodes[place].activation = identity, activation
    draft.size.nodes += 1
    for index in range(draft.size.links):
        link = draft.links[index]
        link.source += link.source >= slot
        link.target += link.target >= slot
