"""The weight searches of a population: where each starts, and what replaces one that stalls."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from neatcore.evolution.growth import add_units
from neatcore.evolution.state import Ranking
from neatcore.evolution.weight_search import WeightSearch
from neatcore.genome.population import Genome, Population
from neatcore.knobs import K
from neatcore.settings import Settings


class WeightSearches:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.running: list[WeightSearch] = []
        self.stalls = 0
        self._drawn: list[np.ndarray] = []

    def sample_counts(self, size: int) -> list[int]:
        """How many of a generation of `size` each search draws."""
        samples = round(size * self.settings.weight_search_share)
        searches = max(1, int((samples / K.lam) ** K.split)) if samples >= 2 else 0
        return [(samples + index) // searches for index in range(searches)]

    def draw(
        self,
        counts: list[int],
        parents: Population,
        ranking: Ranking,
        tally: Any,
        random: np.random.Generator,
    ) -> list[Population]:
        del self.running[len(counts) :]
        while len(self.running) < len(counts):
            genome = self._start(parents, ranking, tally, random)
            self.running.append(WeightSearch.around(genome, self.settings.weight_search_step))
        pairs = zip(self.running, counts, strict=True)
        self._drawn = [search.draw(count, random) for search, count in pairs]
        return [
            search.genomes(noise, parents, self.settings.weight_limit)
            for search, noise in zip(self.running, self._drawn, strict=True)
        ]

    def _start(
        self, parents: Population, ranking: Ranking, tally: Any, random: np.random.Generator
    ) -> Genome:
        """A species' champion, mostly of a good species. After a stall it also grows."""
        position = (random.geometric(K.pick) - 1) % len(ranking.standing)
        genome = parents.genome(ranking.species[ranking.standing[position]]["champion"])
        if not self.stalls and genome.links["enabled"].any():
            if K.zero:
                genome.links["weight"] = 0
            return genome
        weights, target = genome.links["weight"], genome.links["target"]
        norms = np.sqrt(np.bincount(target, (weights * genome.links["enabled"]) ** 2))
        weights /= np.maximum(norms[target] / K.norm, 1)
        if random.random() < K.fresh:
            weights[:] = 0
        return add_units(genome, parents, self.settings, tally, random)

    def learn(self, merit: np.ndarray) -> None:
        """`merit` is the whole generation's, which ends with the searches' samples."""
        first, going_on = len(merit) - sum(map(len, self._drawn)), []
        for search, noise in zip(self.running, self._drawn, strict=True):
            search.learn(noise, merit[first : first + len(noise)], self.settings)
            first += len(noise)
            if not search.stalled(self.settings.weight_search_patience, len(noise)):
                going_on.append(search)
        self.stalls += len(self.running) - len(going_on)
        self.running, self._drawn = going_on, []

    def state(self) -> dict[str, np.ndarray]:
        state = {"searches": np.array([len(self.running), self.stalls])}
        for index, search in enumerate(self.running):
            state |= {f"search{index}_{name}": np.asarray(v) for name, v in vars(search).items()}
        return state

    def load(self, state: Mapping[str, np.ndarray]) -> None:
        count, self.stalls = state["searches"].tolist()
        self.running = []
        for index in range(count):
            arrays = (state[f"search{index}_{field.name}"] for field in fields(WeightSearch))
            self.running.append(WeightSearch(*(a if a.ndim else a.item() for a in arrays)))
