"""The weight searches of a population: where each starts, and what replaces one that stalls."""

import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from neatcore.evolution.growth import add_bias_links, add_units
from neatcore.evolution.state import Ranking
from neatcore.evolution.weight_search import WeightSearch
from neatcore.genome.population import Genome, Population
from neatcore.settings import Settings

_USUAL_SAMPLES = 12
_FIRST_FEW, _LATER_FEW = 8, 12  # weights; see WeightSearch.around
_LOOSE_NORM = 2.0
_GROWTH_PER_STALL = 0.15


class WeightSearches:
    def __init__(self, settings: Settings, origin: Genome) -> None:
        self.settings = settings
        self.origin = origin
        """A genome of the first generation, to which a restart returns."""
        self.running: list[WeightSearch] = []
        self._count_stalls(0)
        self._drawn: list[np.ndarray] = []

    def _count_stalls(self, stalls: int) -> None:
        growth = min(1 + _GROWTH_PER_STALL * stalls, self.settings.population_growth)
        self.stalls, self.population_size = stalls, round(self.settings.population_size * growth)

    def draw(
        self, parents: Population, ranking: Ranking, tally: Any, random: np.random.Generator
    ) -> list[Population]:
        """Each search's samples. A larger population has both more searches and larger ones."""
        samples = round(self.population_size * self.settings.weight_search_share)
        count = max(1, math.isqrt(samples // _USUAL_SAMPLES)) if samples >= 2 else 0
        del self.running[count:]
        while len(self.running) < count:
            self.running.append(self._start(parents, ranking, tally, random))
        self._drawn = [
            search.draw((samples + index) // count, random)
            for index, search in enumerate(self.running)
        ]
        return [
            search.genomes(noise, parents, self.settings.weight_limit)
            for search, noise in zip(self.running, self._drawn, strict=True)
        ]

    def _start(
        self, parents: Population, ranking: Ranking, tally: Any, random: np.random.Generator
    ) -> WeightSearch:
        """Around a species' champion, mostly of a good species. After a stall it also grows."""
        settings = self.settings
        position = (random.geometric(0.5) - 1) % len(ranking.standing)
        genome = parents.genome(ranking.species[ranking.standing[position]]["champion"])
        step, few = settings.weight_search_step, _FIRST_FEW
        if self.stalls:
            if random.random() < settings.restart_rate:
                genome = Genome(self.origin.links.copy(), self.origin.nodes)
                genome.links["weight"] = 0
            _loosen(genome.links)
            genome = add_units(genome, parents, settings, tally, random)
            step, few = settings.later_search_step, _LATER_FEW
        if not genome.links["enabled"].any():
            genome = add_bias_links(genome, parents, tally)
            genome.links["enabled"] = True
        return WeightSearch.around(genome, step, few)

    def learn(self, merit: np.ndarray) -> None:
        """`merit` is the whole generation's, which ends with the searches' samples."""
        first = len(merit) - sum(map(len, self._drawn))
        for search, noise in zip(self.running, self._drawn, strict=True):
            search.learn(noise, merit[first : first + len(noise)], self.settings)
            first += len(noise)
            self._count_stalls(self.stalls + search.stalled)
        self.running = [search for search in self.running if not search.stalled]

    def state(self) -> dict[str, np.ndarray]:
        state = {"searches": np.array([len(self.running), self.stalls])}
        state["origin_links"], state["origin_nodes"] = self.origin
        for index, search in enumerate(self.running):
            state |= {f"search{index}_{name}": np.asarray(v) for name, v in vars(search).items()}
        return state

    def load(self, state: Mapping[str, np.ndarray]) -> None:
        count, stalls = state["searches"].tolist()
        self._count_stalls(stalls)
        self.origin = Genome(state["origin_links"], state["origin_nodes"])
        self.running = []
        for index in range(count if self.settings.weight_search_share else 0):
            arrays = (state[f"search{index}_{field.name}"] for field in fields(WeightSearch))
            values: list[Any] = [array if array.ndim else array.item() for array in arrays]
            self.running.append(WeightSearch(*values))


def _loosen(links: np.ndarray) -> None:
    """Scale down each saturated neuron's weights, so that a change to them shows in the fitness."""
    weights, target = links["weight"], links["target"]
    norms = np.sqrt(np.bincount(target, (weights * links["enabled"]) ** 2))
    weights /= np.maximum(norms[target] / _LOOSE_NORM, 1)
