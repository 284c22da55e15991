"""A covariance-adapted search over the weights of one topology.

This is Beyer and Sendhoff's matrix adaptation (MA-ES), which behaves like CMA-ES but keeps a square
root of the covariance and so never decomposes a matrix. A search here lasts tens of generations,
too few for the rank-one update to help, and its step adapts more slowly than is usual.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from neatcore.genome.population import LINK, NODE, Genome, Population, join
from neatcore.settings import Settings

MOST_CORRELATED = 100
"""With more weights than this, learning their covariance takes longer than a run."""
_DAMPING = 2.5
_LEAST_STEP = 1e-4
_LOOP_STEP = 1.0  # at most: a loop with a much larger gain only latches
_WORTHWHILE = 0.02  # of all that the search has gained
_LAST_CHANCE = 2  # generations


class _Rates(NamedTuple):
    parents: np.ndarray
    """The weight of each rank in the new mean."""
    shaping: np.ndarray
    """The same for the covariance, where the worse half counts against its direction."""
    path: float
    path_gain: float
    damping: float


@cache
def _rates(weights: int, samples: int) -> _Rates:
    """The usual rates of CMA-ES."""
    preference = np.log((samples + 1) / 2) - np.log(np.arange(1, samples + 1))
    parents, avoided = np.maximum(preference, 0), np.maximum(-preference, 0)
    parents /= parents.sum()
    effective = 1 / (parents @ parents)
    path = (effective + 2) / (weights + effective + 5)
    learning = min(2 * (effective - 1.75 + 1 / effective) / ((weights + 2) ** 2 + effective), 0.5)
    damping = 1 + path + 2 * max(0, math.sqrt((effective - 1) / (weights + 1)) - 1)
    shaping = learning * (parents - avoided / avoided.sum())
    gain = math.sqrt(path * (2 - path) * effective)
    return _Rates(parents, shaping, path, gain, _DAMPING * damping)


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
    stalled: bool = False

    @classmethod
    def around(cls, genome: Genome, step: float, few: int) -> Self:
        """Beyond `few` weights the step shrinks, or it would walk the neurons into saturation."""
        loops = genome.links["recurrent"][genome.links["enabled"]]
        step *= min(1, few / len(loops))
        spreads = np.where(loops, min(1, _LOOP_STEP / step), 1.0)
        shape = np.diag(spreads if len(loops) <= MOST_CORRELATED else [])
        return cls(genome.links, genome.nodes, shape, np.zeros(len(loops)), step)

    def draw(self, samples: int, random: np.random.Generator) -> np.ndarray:
        """Standard normal steps, in opposite pairs."""
        noise = random.standard_normal((samples, len(self.path)))
        noise[1::2] = -noise[: samples // 2 * 2 : 2]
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
        self._move(noise[order], settings.weight_limit)
        better = merit[order[: (len(merit) + 1) // 2]]
        patience = settings.weight_search_patience * (1 + len(self.path) / len(merit) / 2)
        self._note_level(float((better / len(better)).sum()), int(patience), settings)

    def _move(self, noise: np.ndarray, limit: float) -> None:
        """`noise` holds the best sample's step first."""
        count = len(self.path)
        rates, shaped = _rates(count, len(noise)), self._shaped(noise)
        weights, enabled = self.links["weight"], self.links["enabled"]
        moved = weights[enabled] + self.step * (rates.parents @ shaped)
        weights[enabled] = moved.clip(-limit, limit)
        self.path = (1 - rates.path) * self.path + rates.path_gain * (rates.parents @ noise)
        spread = 1.0
        if self.shape.size:
            self.shape = self.shape + (shaped.T * (rates.shaping / 2)) @ noise
            spread = float(np.linalg.norm(self.shape)) / math.sqrt(count)
            self.shape /= spread
        length = math.sqrt(self.path @ self.path / (count - 0.5))
        step = self.step * spread * math.exp(rates.path / rates.damping * (length - 1))
        self.step = min(max(step, _LEAST_STEP), limit)

    def _note_level(self, level: float, patience: int, settings: Settings) -> None:
        """Out of patience, a search gets a last chance: its step may just have been too large."""
        if not math.isfinite(self.first_level):
            self.first_level = level
        worthwhile = self.best_level + _WORTHWHILE * (self.best_level - self.first_level)
        if level > worthwhile or (math.isnan(worthwhile) and level > self.best_level):
            self.best_level, self.waited = level, 0
        else:
            self.waited += 1
        if self.waited == patience:
            self.step *= settings.last_chance_factor
        self.stalled = self.waited >= patience + _LAST_CHANCE
