"""From a generation's fitness to ranked species, shared fitness and the figures of its history."""

import math

import numpy as np

from neatcore.evolution.state import Ranking
from neatcore.genome.population import Population, links_of
from neatcore.jit import frequent, helper, inlined


def rank(
    fitness: np.ndarray, sign: float, species: np.ndarray, membership: np.ndarray, tally: np.ndarray
) -> Ranking:
    """`sign` is -1 where lower fitness is better. Ties keep their order of birth.

    `fitness` is overwritten.
    """
    ranked, standing = np.empty(len(fitness), np.int64), np.empty(len(species), np.int64)
    ranking = Ranking(fitness, species, ranked, standing)
    _rank(ranking, sign, fitness.argsort(), np.empty_like(ranked), membership, tally)
    return ranking


@helper
def _best_first(ranking: Ranking, sign: float, ascending: np.ndarray, order: np.ndarray) -> int:
    """Turn fitness into merit and fill `order`. Returns how many are finite.

    `ascending` comes from NumPy's quickest sort, which leaves ties in any order.
    """
    merit, tie_start = ranking.merit, ranking.ranked
    start, finite, previous = 0, 0, np.nan
    for place in range(len(merit)):
        index = ascending[len(merit) - 1 - place if sign > 0 else place]
        merit[index] = merit[index] * sign if math.isfinite(merit[index]) else -np.inf
        if merit[index] > -np.inf:
            start = start if merit[index] == previous else finite
            tie_start[index], finite, previous = start, finite + 1, merit[index]
    taken = ascending
    for place in range(len(taken)):
        taken[place] = 0
    for index in range(len(merit)):
        start = tie_start[index] if merit[index] > -np.inf else finite
        order[start + taken[start]] = index
        taken[start] += 1
    return finite


@frequent
def _rank(
    ranking: Ranking,
    sign: float,
    ascending: np.ndarray,
    order: np.ndarray,
    membership: np.ndarray,
    tallies: np.ndarray,
) -> None:
    finite = _best_first(ranking, sign, ascending, order)
    merit, tally, first = ranking.merit, tallies[0], 0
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
    summary: np.ndarray,
    rows: np.ndarray,
) -> None:
    """Fill the generation's one `summary` row and its species' `rows`; see `neatcore.history`."""
    tally, row = tallies[0], summary[0]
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
