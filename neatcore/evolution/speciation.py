"""Compatibility distance, and the sorting of genomes into species."""

from typing import Any

import numpy as np

from neatcore.evolution.state import Controls
from neatcore.genome.population import Population, links_of
from neatcore.jit import frequent, inlined

STEERING = 0.15
"""The threshold follows (species / target) to this power, by at most 30% a generation."""


@inlined
def distance(ours: np.ndarray, theirs: np.ndarray, rules: Any) -> float:
    """Equation 1 of the paper with N = 1, as in the authors' code."""
    i = j = matching = 0
    difference = 0.0
    while i < len(ours) and j < len(theirs):
        our, their = ours[np.uint64(i)], theirs[np.uint64(j)]
        if our.innovation == their.innovation:
            difference += abs(our.weight - their.weight)
            i, j, matching = i + 1, j + 1, matching + 1
        elif our.innovation < their.innovation:
            i += 1
        else:
            j += 1
    return (
        rules.excess_coefficient * (len(ours) - i + len(theirs) - j)
        + rules.disjoint_coefficient * (i + j - 2 * matching)
        + rules.weight_coefficient * difference / max(matching, 1)
    )


@inlined
def _signature(links: np.ndarray) -> np.uint64:
    """Each gene flips one bit, so two signatures differ in no more bits than genes are unmatched.

    That rules out most species without lining the genes up.
    """
    bits = np.uint64(0)
    for link in links:
        scattered = np.uint64(link.innovation) * np.uint64(0x9E3779B97F4A7C15)
        bits ^= np.uint64(1) << (scattered >> np.uint64(58))
    return bits


@inlined
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:  # compiles to one instruction
        bits &= bits - np.uint64(1)
        count += 1
    return count


@frequent
def speciate(
    population: Population,
    parents: Population,
    before: np.ndarray,
    controls: Controls,
    species: np.ndarray,
    membership: np.ndarray,
) -> int:
    """Put the living species first in `species`, and return how many they are.

    `before` holds the species of `parents`, whose champions represent them. It may be the start of
    `species` itself.
    """
    rules, tally, count = controls.rules[0], controls.tally[0], len(before)
    for place in range(count):
        species[place] = before[place]
        species[place].size = 0
        species[place].signature = _signature(links_of(parents, before[place].champion))
    threshold = tally.threshold if rules.speciation else np.inf
    least_per_gene = min(rules.excess_coefficient, rules.disjoint_coefficient)
    for index in range(len(membership)):
        links = links_of(population, index)
        signature, home = _signature(links), count
        for place in range(count):
            niche = species[place]
            if least_per_gene * _count_bits(signature ^ niche.signature) < threshold:
                if place < len(before):
                    representative = links_of(parents, niche.champion)
                else:
                    representative = links_of(population, niche.champion)
                if distance(links, representative, rules) < threshold:
                    home = place
                    break
        if home == count:
            _found(species[home], index, signature, tally)
            count += 1
        species[home].size += 1
        membership[index] = home
    count = _drop_empty(species[:count], membership)
    if rules.target_species:
        factor = min(max((count / rules.target_species) ** STEERING, 1 / 1.3), 1.3)
        tally.threshold = min(max(tally.threshold * factor, 1e-3), 1e6)
    return count


@inlined
def _found(niche: Any, founder: int, signature: np.uint64, tally: Any) -> None:
    niche.id, niche.born, niche.improved = tally.next_species, tally.generation, tally.generation
    niche.champion, niche.signature, niche.size, niche.quota = founder, signature, 0, 0
    niche.record, niche.culled, niche.tested = -np.inf, False, False
    tally.next_species += 1


@inlined
def _drop_empty(species: np.ndarray, membership: np.ndarray) -> int:
    count = 0
    for niche in species:
        niche.first = count  # its new index, for the moment
        count += niche.size > 0
    for index in range(len(membership)):
        membership[index] = species[membership[index]].first
    for place in range(len(species)):
        if species[place].size > 0:
            species[species[place].first] = species[place]
    return count
