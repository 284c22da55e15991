"""Where a search writes its history, until somebody takes it."""

import numpy as np

from neatcore.genome.population import join
from neatcore.history import GENERATION, SPECIES

_FIRST_ROOM = 128  # generations


class Logbook:
    """The first `written` generations and `species_written` species rows are filled."""

    def __init__(self) -> None:
        self.generations = np.empty(_FIRST_ROOM, GENERATION)
        self.species = np.empty(16 * _FIRST_ROOM, SPECIES)
        self.written = self.species_written = 0

    def make_room(self, species: int) -> None:
        """For one more generation."""
        if self.written == len(self.generations):
            self.generations = join([self.generations] * 2, GENERATION)
        while self.species_written + species > len(self.species):
            self.species = join([self.species] * 2, SPECIES)

    def take(self) -> tuple[np.ndarray, np.ndarray]:
        """The GENERATION and SPECIES rows written since the last call."""
        generations, species = self.written, self.species_written
        self.written = self.species_written = 0
        return (
            join([self.generations[:generations]], GENERATION),
            join([self.species[:species]], SPECIES),
        )
