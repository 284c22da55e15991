"""From a generation's fitness to ranked species, shared fitness and the figures of its history."""

import math

import numpy as np

from neatcore.evolution.sorting import best_first
from neatcore.evolution.state import Ranking
from neatcore.genome.population import Population, links_of
from neatcore.jit import frequent, helper, inlined


@frequent
def rank(
    ranking: Ranking, sign: float, order: np.ndarray, membership: np.ndarray, tallies: np.ndarray
) -> int:
    """Fill `order` and `ranking`, whose merit is still fitness. Ties keep their order of birth.

    `sign` is -1 where lower fitness is better. Returns the best genome.
    """
    merit, tally, first, finite = ranking.merit, tallies[0], 0, 0
    for index in range(len(merit)):
        merit[index] = merit[index] * sign if math.isfinite(merit[index]) else -np.inf
        finite += merit[index] > -np.inf
    best_first(merit, order, ranking.ranked)
    for niche in ranking.species:
        niche.first, first, niche.size, niche.share = first, first + niche.size, 0, 0.0
    # Sharing needs fitness of at least 0. Scaling keeps huge values from overflowing the sums.
    scale = _magnitude(merit)
    floor = min(merit[order[finite - 1]] / scale, 0.0) if finite else 0.0
    found = 0
    for index in order:
        niche = ranking.species[membership[index]]
        if niche.size == 0:
            niche.champion, niche.best = index, merit[index]
            ranking.standing[found] = membership[index]
            found += 1
        ranking.ranked[niche.first + niche.size] = index
        niche.size += 1
        niche.share += max(merit[index] / scale - floor, 0.0)
    for niche in ranking.species:
        niche.share /= niche.size
        if niche.best > niche.record:
            niche.record, niche.improved, niche.tested = niche.best, tally.generation, False
    if merit[order[0]] > tally.record:
        tally.record, tally.waiting_since = merit[order[0]], tally.generation
    tally.evaluations += len(merit)
    return order[0]


@frequent
def species_of(ranking: Ranking, index: int) -> int:
    """The id of a genome's species."""
    for niche in ranking.species:
        for member in ranking.ranked[niche.first : niche.first + niche.size]:
            if member == index:
                return niche.id
    return 0


@helper
def _magnitude(merit: np.ndarray) -> float:
    largest = 1e-300
    for value in merit:
        if value > -np.inf:
            largest = max(largest, abs(value))
    return largest


@helper
def _moments(merit: np.ndarray, members: np.ndarray, scale: float) -> tuple[int, float, float]:
    """The count, mean and standard deviation of the members' finite merit."""
    count, total, squares = 0, 0.0, 0.0
    best = merit[members[0]]  # Summing differences from a member avoids cancellation.
    shift = best / scale if best > -np.inf else 0.0
    for index in members:
        if merit[index] > -np.inf:
            offset = merit[index] / scale - shift
            count, total, squares = count + 1, total + offset, squares + offset * offset
    mean = total / count
    return count, (shift + mean) * scale, math.sqrt(abs(squares / count - mean * mean)) * scale


@inlined
def _fitness(merit: float, sign: float) -> float:
    return merit * sign if merit > -np.inf else np.nan


@helper
def _count_enabled(links: np.ndarray) -> int:
    count = 0
    for link in links:
        count += link.enabled
    return count


@frequent
def describe(
    population: Population,
    ranking: Ranking,
    sign: float,
    tallies: np.ndarray,
    generations: np.ndarray,
    at: int,
    species: np.ndarray,
    first: int,
) -> None:
    """Fill `generations[at]`, and `species` from `first` on; see `neatcore.history`."""
    tally, row, rows = tallies[0], generations[at], species[first : first + len(ranking.species)]
    merit, size, scale = ranking.merit, len(ranking.merit), _magnitude(ranking.merit)
    for place in range(len(rows)):
        niche, entry = ranking.species[place], rows[place]
        entry.generation, entry.species, entry.size = tally.generation, niche.id, niche.size
        entry.best = _fitness(niche.best, sign)
        members = ranking.ranked[niche.first : niche.first + niche.size]
        entry.mean = sign * _moments(merit, members, scale)[1]
    best = ranking.species[ranking.standing[0]].champion
    finite, mean, row.std = _moments(merit, ranking.ranked, scale)
    row.generation, row.evaluations = tally.generation, tally.evaluations
    row.population, row.species, row.non_finite = size, len(rows), size - finite
    row.best_so_far, row.best = _fitness(tally.record, sign), _fitness(merit[best], sign)
    row.mean, row.threshold = sign * mean, tally.threshold
    row.mean_hidden = len(population.nodes) / size - population.outputs
    row.mean_links = _count_enabled(population.links) / size
    neurons = population.node_start[best + 1] - population.node_start[best]
    row.best_hidden = neurons - population.outputs
    row.best_links = _count_enabled(links_of(population, best))
