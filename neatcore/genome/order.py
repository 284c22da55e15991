"""Graph order: which links would close a loop, and keeping nodes in an order of computation."""

from neatcore.genome.editing import Draft, insert_link
from neatcore.jit import helper


@helper
def mark_descendants(draft: Draft, root: int) -> None:
    """Mark `root` and every node that it feeds.

    Disabled links count, since crossover may enable them; recurrent links do not.
    """
    marks = draft.marks
    for slot in range(draft.sensors + draft.size.nodes):
        marks[slot] = slot == root
    spreading = True
    while spreading:
        spreading = False
        for index in range(draft.size.links):
            link = draft.links[index]
            if marks[link.source] > marks[link.target] and not link.recurrent:
                marks[link.target] = 1
                spreading = True


@helper
def closes_loop(draft: Draft, source: int, target: int) -> bool:
    if source < target:
        return False
    mark_descendants(draft, target)
    return draft.marks[source] == 1


@helper
def move_descendants_last(draft: Draft, root: int) -> None:
    """Reorder the nodes so that all but `root` and its descendants come before `root`."""
    mark_descendants(draft, root)
    marks, nodes, sensors = draft.marks, draft.nodes, draft.sensors
    slots = sensors + draft.size.nodes
    front, back = 0, slots
    for slot in range(slots):
        back -= marks[slot]
    for slot in range(slots):  # From here on, marks hold each node's new slot.
        if marks[slot]:
            marks[slot], back = back, back + 1
        else:
            marks[slot], front = front, front + 1
    for index in range(draft.size.links):
        link = draft.links[index]
        link.source, link.target = marks[link.source], marks[link.target]
    for slot in range(sensors, slots):
        while marks[slot] != slot:
            other = marks[slot]
            here, there = nodes[slot - sensors], nodes[other - sensors]
            here.id, there.id = there.id, here.id
            here.activation, there.activation = there.activation, here.activation
            marks[slot], marks[other] = marks[other], other


@helper
def connect(
    draft: Draft, innovation: int, source: int, target: int, weight: float, recurrent: bool
) -> None:
    """Add a link that is recurrent or closes no loop, and restore the order of the nodes."""
    insert_link(draft, innovation, source, target, weight, recurrent)
    if source > target and not recurrent:
        move_descendants_last(draft, target)
