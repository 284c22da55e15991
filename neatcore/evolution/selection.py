"""Who breeds: each species' quota of offspring, and each offspring's parents."""

from typing import Any

import numpy as np

from neatcore.evolution.randomness import below, chance, normal, start_stream
from neatcore.evolution.state import Ranking
from neatcore.genome.population import Population
from neatcore.jit import helper, inlined

COPY, MUTANT, REFOCUSED, CHILD, MERGED = range(5)
MATING = np.dtype([("kind", np.int64), ("fitter", np.int64), ("other", np.int64)])

STAGNANT_SHARE = 0.01
CULL_AGE = 20
MATE_TRIES = 5


@helper
def _cull(ranking: Ranking, generation: int) -> None:
    """Mark the old species whose record has stood longest; the worse one, if two tie."""
    chosen, earliest = -1, generation + 1
    for place in ranking.standing[1:]:
        niche = ranking.species[place]
        if generation - niche.born + 1 >= CULL_AGE and niche.improved <= earliest:
            chosen, earliest = place, niche.improved
    if chosen >= 0:
        ranking.species[chosen].culled = True


@helper
def _share_offspring(ranking: Ranking, offspring: int, rules: Any, generation: int) -> None:
    """Quotas in proportion to shared fitness, fractions carried on. The best species gets one."""
    species, leader = ranking.species, ranking.species[ranking.standing[0]]
    total = 0.0
    for niche in species:
        stagnant = generation - niche.improved + 1 >= rules.stagnation_generations
        if stagnant or niche.culled:
            niche.share *= STAGNANT_SHARE
        total += niche.share
    reached, given, largest = 0.0, 0, leader
    for niche in species:
        reached += niche.share / total if total > 0 else 1 / len(species)
        niche.quota = min(int(reached * offspring), offspring) - given
        given += niche.quota
    leader.quota += offspring - given
    if leader.quota == 0:
        for niche in species:
            if niche.quota > largest.quota:
                largest = niche
        largest.quota -= 1
        leader.quota += 1


@helper
def _refocus(ranking: Ranking, matings: np.ndarray, tally: Any) -> None:
    """Delta coding: all offspring descend from the champions of the best two species."""
    leaders = min(2, len(ranking.standing))
    for position in range(leaders):
        niche = ranking.species[ranking.standing[position]]
        niche.improved = tally.waiting_since = tally.generation
        first = (len(matings) * position + leaders - 1) // leaders
        for index in range(first, (len(matings) * (position + 1) + leaders - 1) // leaders):
            matings[index].kind = COPY if index == first else REFOCUSED
            matings[index].fitter = niche.champion


@helper
def _foreign_champion(ranking: Ranking, own: Any, stream: Any) -> int:
    """The champion of another species, mostly of a good one."""
    niche = own
    for _ in range(MATE_TRIES):
        position = min(abs(normal(stream)) / 4, 1.0) * (len(ranking.standing) - 1)
        niche = ranking.species[ranking.standing[int(position + 0.5)]]
        if niche.id != own.id:
            break
    return niche.champion


@inlined
def _draw_rank(parents: int, rules: Any, stream: Any) -> int:
    """Evenly, or by linear ranking with pressure 2: the better of two different parents."""
    rank = below(stream, parents)
    if rules.rank_selection and parents > 1:
        return min(rank, (rank + 1 + below(stream, parents - 1)) % parents)
    return rank


@inlined
def _is_fitter(population: Population, merit: np.ndarray, one: int, other: int) -> bool:
    """On a tie, the parent with fewer genes counts as the fitter."""
    start = population.link_start
    if merit[one] == merit[other]:
        return start[one + 1] - start[one] <= start[other + 1] - start[other]
    return merit[one] > merit[other]


@inlined
def select(
    population: Population,
    ranking: Ranking,
    rules: Any,
    tally: Any,
    stream: Any,
    matings: np.ndarray,
) -> None:
    """Fill `matings`, one for each offspring."""
    generation = tally.generation
    if rules.refocus_generations and generation - tally.waiting_since >= rules.refocus_generations:
        _refocus(ranking, matings, tally)
        return
    if rules.cull_interval and generation % rules.cull_interval == 0:
        _cull(ranking, generation)
    _share_offspring(ranking, len(matings), rules, generation)
    start_stream(stream, tally.key, generation, -1)
    index = 0
    for niche in ranking.species:
        parents = min(int(rules.survival_fraction * niche.size) + 1, niche.size)
        for sibling in range(niche.quota):
            mating, index = matings[index], index + 1
            if sibling == 0 and niche.quota >= rules.elite_quota:
                mating.kind, mating.fitter = COPY, niche.champion
                continue
            mother = ranking.ranked[niche.first + _draw_rank(parents, rules, stream)]
            mating.kind, mating.fitter = MUTANT, mother
            if parents > 1 and chance(stream, rules.crossover_rate):
                if chance(stream, rules.interspecies_rate):
                    father = _foreign_champion(ranking, niche, stream)
                else:
                    father = ranking.ranked[niche.first + _draw_rank(parents, rules, stream)]
                if not _is_fitter(population, ranking.merit, mother, father):
                    mother, father = father, mother
                tied = rules.merge_ties and ranking.merit[mother] == ranking.merit[father]
                mating.kind = MERGED if tied else CHILD
                mating.fitter, mating.other = mother, father
