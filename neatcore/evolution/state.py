"""The records that the kernels of the search share."""

from typing import NamedTuple

import numpy as np

from neatcore.activations import ACTIVATIONS
from neatcore.settings import Settings

# "Merit" is fitness turned so that more is better, with -inf in place of NaN and infinities.
TALLY = np.dtype(
    [
        ("key", np.int64),  # of the random streams, from the seed and the fold
        ("generation", np.int64),
        ("evaluations", np.int64),
        ("next_innovation", np.int64),
        ("next_node", np.int64),
        ("next_species", np.int64),
        ("threshold", np.float64),
        ("record", np.float64),  # the best merit so far
        ("waiting_since", np.int64),  # the generation of the last record or refocusing
    ]
)
NICHE = np.dtype(
    [
        ("id", np.int64),
        ("born", np.int64),
        ("improved", np.int64),  # the generation of its record
        ("record", np.float64),
        ("best", np.float64),  # merit in this generation
        ("share", np.float64),  # the sum of its members' adjusted fitness
        ("champion", np.int64),  # index in the population; it represents the species next
        ("signature", np.uint64),  # the representative's; see speciation
        ("first", np.int64),  # its members are ranked[first:first + size]
        ("size", np.int64),
        ("quota", np.int64),
        ("culled", np.bool_),
        ("tested", np.bool_),  # its champion has had the success test since its record
    ],
    align=True,
)


class Ranking(NamedTuple):
    """A scored generation."""

    merit: np.ndarray
    species: np.ndarray
    """NICHE records, oldest first."""
    ranked: np.ndarray
    """The genomes by species, each species best first."""
    standing: np.ndarray
    """The species' indices, best first."""


class Roll(NamedTuple):
    """Room to sort a generation into species and rank it. It serves every one of that size."""

    species: np.ndarray
    membership: np.ndarray
    """Each genome's index among the species."""
    order: np.ndarray
    """The genomes, best first."""
    ranked: np.ndarray
    standing: np.ndarray

    @classmethod
    def of(cls, size: int, species: int) -> Roll:
        """Each genome may found a species, beside as many as the last generation had."""
        return cls(np.empty(max(species, size) + size, NICHE), *np.empty((4, size), np.int64))


RULES = np.dtype(
    [
        (name, np.float64 if field.annotation is float else np.int64)
        for name, field in Settings.model_fields.items()
        if name == "hidden_activation" or not isinstance(field.default, str)
    ]
)


class Controls(NamedTuple):
    """Arrays of one record each: Numba takes ten times as long to accept a bare record."""

    rules: np.ndarray
    """The settings by their own names, with 0 for None."""
    tally: np.ndarray

    @classmethod
    def of(cls, settings: Settings) -> Controls:
        values = vars(settings) | {
            "hidden_activation": ACTIVATIONS.index(settings.hidden_activation)
        }
        rules = tuple(values[name] or 0 for name in RULES.names or ())
        return cls(np.array([rules], RULES), np.zeros(1, TALLY))
