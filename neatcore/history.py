"""What a run reports as it goes. Fitness is in the task's own terms; NaN means none was finite."""

from __future__ import annotations  # Or `inspect.signature` would need the lazy imports.

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

if TYPE_CHECKING:
    from neatcore.champion import Champion
    from neatcore.snapshot import Snapshot

GENERATION = np.dtype(
    [
        ("generation", "<i8"),  # counted from 1
        ("evaluations", "<i8"),  # since the run began
        ("population", "<i8"),
        ("species", "<i8"),
        ("non_finite", "<i8"),  # networks whose fitness was NaN or infinite
        ("best_so_far", "<f8"),
        ("best", "<f8"),
        ("mean", "<f8"),
        ("std", "<f8"),
        ("mean_hidden", "<f8"),
        ("mean_links", "<f8"),  # enabled links
        ("best_hidden", "<i8"),
        ("best_links", "<i8"),
        ("threshold", "<f8"),
    ]
)
SPECIES = np.dtype(
    [
        ("generation", "<i8"),
        ("species", "<i8"),  # counted from 1 in order of birth, never reused
        ("size", "<i8"),
        ("best", "<f8"),
        ("mean", "<f8"),
    ]
)


@dataclass(frozen=True)
class History:
    """A stretch of consecutive generations."""

    generations: np.ndarray
    """GENERATION rows."""
    species: np.ndarray
    """SPECIES rows of the living species, by generation and then oldest first."""
    snapshots: Sequence[Snapshot]

    @cached_property
    def champions(self) -> list[Champion]:
        """One for each generation in which the run's champion changed."""
        return [snapshot.champion() for snapshot in self.snapshots]

    @classmethod
    def join(cls, stretches: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([np.empty(0, GENERATION), *(part.generations for part in stretches)]),
            np.concatenate([np.empty(0, SPECIES), *(part.species for part in stretches)]),
            [snapshot for part in stretches for snapshot in part.snapshots],
        )
