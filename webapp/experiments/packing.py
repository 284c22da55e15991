"""The figures of a generation's species, packed into one column of its row."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from neatcore import SPECIES

PACKED = np.dtype([("species", "<u4"), ("size", "<u4"), ("best", "<f8"), ("mean", "<f8")])
FIELDS = ["species", "size", "best", "mean"]


def pack_species(rows: np.ndarray, counts: np.ndarray) -> list[bytes]:
    """Cut SPECIES rows into one value for each generation, which has `counts` of them."""
    packed = rows[FIELDS].astype(PACKED).tobytes()
    ends = (np.cumsum(counts) * PACKED.itemsize).tolist()
    return [packed[start:end] for start, end in pairwise([0, *ends])]


def unpack_species(generations: Iterable[tuple[int, int, bytes]]) -> np.ndarray:
    """SPECIES rows from (generation, number of species, packed value)."""
    columns = list(zip(*generations, strict=True))
    if not columns:
        return np.empty(0, SPECIES)
    numbers, counts, values = columns
    rows = np.empty(sum(counts), SPECIES)
    rows[FIELDS] = np.frombuffer(b"".join(values), PACKED)
    rows["generation"] = np.repeat(numbers, counts)
    return rows
