"""A covariance-adapted search over the weights of one topology.

This is Beyer and Sendhoff's matrix adaptation (MA-ES), which behaves like CMA-ES but keeps a square
root of the covariance and so never decomposes a matrix.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from neatcore.genome.population import LINK, NODE, Genome, Population, join
from neatcore.knobs import K
from neatcore.settings import Settings

MOST_CORRELATED = 100
"""With more weights than this, learning their covariance takes longer than a run."""


class _Rates(NamedTuple):
    parents: np.ndarray
    """The weight of each rank in the new mean."""
    shaping: np.ndarray
    """The same for the covariance, where the worse half counts against its direction."""
    path: float
    path_gain: float
    rank_one: float
    damping: float


@cache
def _rates(weights: int, samples: int) -> _Rates:
    """The defaults of Hansen's CMA-ES tutorial."""
    preference = np.log((samples + 1) / 2) - np.log(np.arange(1, samples + 1))
    parents, avoided = np.maximum(preference, 0), np.maximum(-preference, 0)
    parents /= parents.sum()
    effective = 1 / (parents @ parents)
    path = (effective + 2) / (weights + effective + 5)
    rank_one = K.c1 * 2 / ((weights + 1.3) ** 2 + effective)
    rank_many = K.cm * 2 * (effective - 1.75 + 1 / effective) / ((weights + 2) ** 2 + effective)
    rank_many = min(rank_many, 0.5)
    shaping = rank_many * (parents - K.active * avoided / avoided.sum())
    damping = K.damp * (1 + path + 2 * max(0, math.sqrt((effective - 1) / (weights + 1)) - 1))
    gain = math.sqrt(path * (2 - path) * effective)
    return _Rates(parents, shaping, path, gain, rank_one, damping)


@dataclass
class WeightSearch:
    links: np.ndarray
    """The genome at the centre of the search. Only its enabled links vary."""
    nodes: np.ndarray
    shape: np.ndarray
    """A square root of the covariance; empty beyond MOST_CORRELATED weights."""
    path: np.ndarray
    step: float
    first_level: float = math.nan
    """A level is the mean merit of the better half of a generation's samples."""
    best_level: float = -math.inf
    waited: int = 0
    """Generations since the level last rose by a worthwhile amount."""

    @classmethod
    def around(cls, genome: Genome, step: float) -> Self:
        count = int(genome.links["enabled"].sum())
        shape = np.eye(count if count <= MOST_CORRELATED else 0)
        return cls(genome.links, genome.nodes, shape, np.zeros(count), step)

    def draw(self, samples: int, random: np.random.Generator) -> np.ndarray:
        """Standard normal steps."""
        noise = random.standard_normal((samples, len(self.path)))
        if K.mirror:
            noise[1::2] = -noise[: samples // 2 * 2 : 2]
        if K.mean:
            noise[-1] = 0
        return noise

    def _shaped(self, noise: np.ndarray) -> np.ndarray:
        return noise @ self.shape.T if self.shape.size else noise

    def genomes(self, noise: np.ndarray, like: Population, limit: float) -> Population:
        count, enabled = len(noise), self.links["enabled"]
        links = join([self.links] * count, LINK)
        weights = self.links["weight"][enabled] + self.step * self._shaped(noise)
        links["weight"].reshape(count, -1)[:, enabled] = weights.clip(-limit, limit)
        steps = np.arange(count + 1)
        nodes = join([self.nodes] * count, NODE)
        return Population(links, nodes, steps * len(self.links), steps * len(self.nodes), *like[4:])

    def learn(self, noise: np.ndarray, merit: np.ndarray, settings: Settings) -> None:
        order = (-merit).argsort(kind="stable")
        noise, merit, count = noise[order], merit[order], len(self.path)
        rates, shaped = _rates(count, len(merit)), self._shaped(noise)
        weights, enabled = self.links["weight"], self.links["enabled"]
        moved = weights[enabled] + self.step * (rates.parents @ shaped)
        weights[enabled] = moved.clip(-settings.weight_limit, settings.weight_limit)
        self.path = (1 - rates.path) * self.path + rates.path_gain * (rates.parents @ noise)
        spread = 1.0
        if self.shape.size:
            self.shape = (
                (1 - (rates.rank_one + rates.shaping.sum()) / 2) * self.shape
                + np.outer(self.shape @ self.path, self.path * (rates.rank_one / 2))
                + (shaped.T * (rates.shaping / 2)) @ noise
            )
            spread = np.linalg.norm(self.shape) / math.sqrt(count)
        length = math.sqrt(self.path @ self.path / (count - 0.5))
        step = self.step * math.exp(rates.path / rates.damping * (length - 1))
        floor = settings.weight_search_floor
        self.step = min(max(step * spread, floor), settings.weight_limit) / spread
        self._note_level(float(merit[: (len(merit) + 1) // 2].mean()))

    def _note_level(self, level: float) -> None:
        if not math.isfinite(self.first_level):
            self.first_level = level
        worthwhile = self.best_level + K.tol * (self.best_level - self.first_level)
        if level > worthwhile or (math.isnan(worthwhile) and level > self.best_level):
            self.best_level, self.waited = level, 0
        else:
            self.waited += 1

    def stalled(self, patience: int, samples: int) -> bool:
        return self.waited >= patience * (1 + K.pn * len(self.path) / samples)
