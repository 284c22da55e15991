"""A stable sort for kernels, in few instructions and with few branches to mispredict.

NumPy's is so large that, once a generation, fetching its code takes longer than sorting.
"""

import numpy as np

from neatcore.jit import helper, inlined

_BLOCK = 64


@helper
def best_first(merit: np.ndarray, order: np.ndarray, spare: np.ndarray) -> None:
    """Fill `order` with the indices by falling merit, which is never NaN. Ties keep their order."""
    size, width = len(merit), _BLOCK
    for first in range(0, size, _BLOCK):
        last = first + _BLOCK
        _sort_block(merit[first:last], first, order[first:last], spare[first:last])
    while width < size:
        for place in range(size):
            spare[place] = order[place]
        for first in range(0, size - width, 2 * width):
            middle, last = first + width, first + 2 * width
            _merge(merit, spare[first:middle], spare[middle:last], order[first:last])
        width *= 2


@inlined
def _sort_block(merit: np.ndarray, first: int, order: np.ndarray, taken: np.ndarray) -> None:
    """Each one's place is the number that beat it, which vector units count quickly."""
    for place in range(len(taken)):
        taken[place] = 0
    for index in range(len(merit)):
        beaten = 0
        for other in range(len(merit)):
            beaten += merit[other] > merit[index]
        order[beaten + taken[beaten]] = first + index
        taken[beaten] += 1


@inlined
def _merge(merit: np.ndarray, left: np.ndarray, right: np.ndarray, merged: np.ndarray) -> None:
    i = j = np.uint64(0)
    while i < np.uint64(len(left)) and j < np.uint64(len(right)):
        ours, theirs = np.uint64(left[i]), np.uint64(right[j])
        overtaken = merit[theirs] > merit[ours]
        merged[i + j] = theirs if overtaken else ours
        i, j = i + np.uint64(not overtaken), j + np.uint64(overtaken)
    rest = left[i:] if i < len(left) else right[j:]
    for place in range(len(rest)):
        merged[len(merged) - len(rest) + place] = rest[place]
