"""Setting rows aside."""

import numpy as np


def hold_out(
    targets: np.ndarray, share: float, stratify: bool, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Indices kept and indices held out. Each class gives its share, but never its last row."""
    groups = targets if stratify else np.zeros(len(targets))
    shuffled = random.permutation(len(targets))
    order = shuffled[np.argsort(groups[shuffled], kind="stable")]
    # Every so-many-th row of the classes laid end to end, from a random start.
    held = np.diff(np.floor(np.arange(len(order) + 1) * share + random.random())) > 0
    _, first, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    held[first[np.add.reduceat(held, first) == sizes]] = False
    return np.sort(order[~held]), np.sort(order[held])
