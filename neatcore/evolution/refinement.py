"""Gradient refinement of offspring, for tasks that are tables."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from neatcore.evolution.growth import add_units, drop_idle_nodes
from neatcore.genome.population import Population
from neatcore.knobs import K
from neatcore.network.network import Network
from neatcore.network.program import build_programs
from neatcore.settings import Settings

Gradient = Callable[[Network], tuple[float, np.ndarray]]


class _OutOfPasses(Exception):
    pass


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
    decay = settings.weight_decay * max(K.decay ** (generation - 1), 1e-3)
    for index in random.permutation(offspring.size):
        if passes <= 0:
            break
        genome = genomes[index]
        if generation > 1:
            genome = add_units(genome, offspring, settings, tally, random)
        genome.links["enabled"] = True
        network = Network(build_programs(Population.of([genome], *offspring[4:]), bias, False))
        used = _descend(network, gradient, min(passes, K.per), decay, settings.weight_limit)
        genome.links["weight"][network.edges["link"]] = network.weights
        genome.links["enabled"] = genome.links["weight"] != 0
        genomes[index] = drop_idle_nodes(genome, offspring)
        passes -= used
        tally["evaluations"] += used
    return Population.of(genomes, *offspring[4:])


def _descend(network: Network, gradient: Gradient, passes: int, decay: float, limit: float) -> int:
    """Minimise loss plus an elastic-net penalty in the network's weights. Returns the passes used.

    Each weight is the difference of two parts that are at least 0. That makes the penalty smooth,
    and lets L-BFGS-B leave a weight that is not worth its penalty at exactly 0.
    """
    from scipy.optimize import Bounds, minimize

    weights, count = network.weights, len(network.weights)
    if not count:
        return 0
    strength = decay * (network.edges["source"] != network.programs.sensors - 1)
    best, lowest, used = weights.copy(), np.inf, 0

    def objective(parts: np.ndarray) -> tuple[float, np.ndarray]:
        nonlocal best, lowest, used
        if used == passes:
            raise _OutOfPasses
        used += 1
        weights[:] = parts[:count] - parts[count:]
        loss, slope = gradient(network)
        loss += (strength * (K.l2 * weights**2 / 2 + K.l1 * (parts[:count] + parts[count:]))).sum()
        slope += K.l2 * strength * weights
        if loss < lowest:
            best, lowest = weights.copy(), loss
        return loss, np.concatenate([K.l1 * strength + slope, K.l1 * strength - slope])

    start = np.concatenate([weights, -weights]).clip(0, limit)
    with suppress(_OutOfPasses):
        minimize(
            objective,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(0, limit),
            options={"ftol": 1e-6, "maxcor": K.cor},
        )
    weights[:] = best
    return used
