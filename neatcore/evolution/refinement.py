"""Gradient refinement and pruning of offspring, for tasks that are tables."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from neatcore.evolution.growth import add_units, drop_idle_nodes
from neatcore.genome.population import Population
from neatcore.network.network import Network
from neatcore.network.program import build_programs
from neatcore.settings import Settings

Gradient = Callable[[Network], tuple[float, np.ndarray]]
"""The loss in nats, summed over the training rows, and its slope along each weight."""

_DESCENTS = (70, 25)  # passes with every link, and then with those that pruning left
_PRUNED_SHARES = 1 - 0.7 ** np.arange(1, 11)
_FADING, _FAINTEST = 0.78, 1e-3  # of the weight penalty, by generation
_SPARSENESS = 0.5  # the weight of |w| in the penalty, beside w² / 2


def refine_offspring(
    offspring: Population,
    gradient: Gradient,
    bias: float,
    passes: int,
    settings: Settings,
    tally: Any,
    random: np.random.Generator,
) -> Population:
    """Grow and refine offspring in random order while `passes` last. Each is an evaluation."""
    genomes = [offspring.genome(index) for index in range(offspring.size)]
    generation = int(tally["generation"])
    decay = settings.weight_decay * max(_FADING ** (generation - 1), _FAINTEST)
    for index in random.permutation(offspring.size):
        if passes <= 0:
            break
        genome = genomes[index]
        if generation > 1:
            genome = add_units(genome, offspring, settings, tally, random)
        genome.links["enabled"] = True
        network = Network(build_programs(Population.of([genome], *offspring[4:]), bias, False))
        used = _Fit(network, gradient, passes, decay).refine(settings)
        genome.links["weight"][network.edges["link"]] = network.weights
        genome.links["enabled"] = genome.links["weight"] != 0
        genomes[index] = drop_idle_nodes(genome, offspring)
        passes -= used
        tally["evaluations"] += used
    return Population.of(genomes, *offspring[4:])


@cache
def _linear_algebra() -> Any:
    """SciPy's would start a thread for each core, which slows problems as small as these."""
    import scipy.optimize  # noqa: F401  (the controller finds only libraries that are loaded)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _OutOfPasses(Exception):
    pass


class _Fit:
    """Changes one network's weights in place. A weight of 0 is a link switched off."""

    def __init__(self, network: Network, gradient: Gradient, passes: int, decay: float) -> None:
        self.network, self.gradient, self.passes = network, gradient, passes
        self.weights, self.used = network.weights, 0
        self.penalised = network.edges["source"] != network.programs.sensors - 1
        self.strength = decay * self.penalised

    def refine(self, settings: Settings) -> int:
        """Returns the passes used."""
        limits = np.full(len(self.weights), settings.weight_limit)
        with suppress(_OutOfPasses), _linear_algebra().limit(limits=1):
            for passes in _DESCENTS:
                if limits.any():
                    self._descend(passes, limits)
                    self._prune(settings.link_cost)
                limits *= self.weights != 0
        return self.used

    def _pass(self) -> tuple[float, np.ndarray]:
        if self.used == self.passes:
            raise _OutOfPasses
        self.used += 1
        return self.gradient(self.network)

    def _descend(self, passes: int, limits: np.ndarray) -> None:
        """Minimise the loss plus an elastic-net penalty.

        Each weight is the difference of two parts that are at least 0. That makes the penalty
        smooth, and lets L-BFGS-B leave a weight that is not worth its penalty at exactly 0.
        """
        from scipy.optimize import fmin_l_bfgs_b

        weights, count = self.weights, len(self.weights)
        pull = _SPARSENESS * self.strength
        best, lowest = weights.copy(), np.inf

        def objective(parts: np.ndarray) -> tuple[float, np.ndarray]:
            nonlocal best, lowest
            above, below = parts[:count], parts[count:]
            weights[:] = above - below
            loss, slope = self._pass()
            shrinking = self.strength * weights
            loss += shrinking @ weights / 2 + pull @ (above + below)
            slope += shrinking
            if loss < lowest:
                best, lowest = weights.copy(), loss
            return loss, np.concatenate([pull + slope, pull - slope])

        bounds = np.c_[np.zeros(2 * count), np.tile(limits, 2)]
        start = np.concatenate([weights, -weights]).clip(0)
        try:
            fmin_l_bfgs_b(objective, start, bounds=bounds, m=6, factr=1e10, maxfun=passes)
        finally:
            weights[:] = best

    def _prune(self, cost: float) -> None:
        """Switch off the weakest links, as many as minimises the loss plus `cost` for each link."""
        weights = self.weights
        live = np.flatnonzero(self.penalised & (weights != 0))
        if not cost or not len(live):
            return
        weakest = live[np.abs(weights[live]).argsort(kind="stable")]
        best, lowest = weights.copy(), np.inf
        try:
            for cut in np.unique(np.r_[0, 1, _PRUNED_SHARES * len(live)].astype(int)):
                weights[weakest[:cut]] = 0
                total = self._pass()[0] - cost * cut
                if total < lowest:
                    best, lowest = weights.copy(), total
                elif total > lowest + cost * (len(live) - cut):
                    break  # The links that are left cannot pay for this loss.
        finally:
            weights[:] = best
