"""Historical markings: the same structural change in one generation gets the same numbers."""

from typing import Any

import numpy as np

from neatcore.jit import helper

NEW_LINK, NEW_RECURRENT_LINK, NEW_NODE = 1, 2, 3

INNOVATION = np.dtype(
    [
        ("generation", np.int64),  # an earlier generation's entry is free
        ("kind", np.int64),
        ("source", np.int64),  # node ids; for a new node, the split link's innovation and 0
        ("target", np.int64),
        ("number", np.int64),  # 0 until numbered; a new node's two links take this and the next
        ("node", np.int64),
        ("weight", np.float64),
    ]
)


def new_ledger(changes: int) -> np.ndarray:
    """An empty hash table with room for this many structural changes."""
    return np.zeros(2 << changes.bit_length(), INNOVATION)


@helper
def look_up(ledger: np.ndarray, generation: int, kind: int, source: int, target: int) -> Any:
    """The ledger's entry for a change, made if it is new."""
    mask = len(ledger) - 1
    place = ((source * 40_503 + target) * 2_654_435_761 >> 11) & mask
    while True:
        entry = ledger[place]
        if entry.generation != generation:
            entry.generation, entry.number = generation, 0
            entry.kind, entry.source, entry.target = kind, source, target
        if entry.kind == kind and entry.source == source and entry.target == target:
            return entry
        place = (place + 1) & mask
