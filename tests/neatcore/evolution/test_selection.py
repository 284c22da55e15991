"""Offspring are clones here, so a genome's one weight shows whose child it is."""

from collections import Counter

import numpy as np
import pytest

from tests.neatcore import reference
from tests.neatcore.specimens import genotype, offspring, search_from, share, unpack


def member(species, tag=0):
    """Four unshared genes keep the species apart."""
    genes = [(10 * species + i, i, 5, tag / 100) for i in range(4)]
    return genotype(*genes, inputs=4)


def species(one):
    return one.genes[0].innovation // 10


def tag(one):
    return round(one.weights[0] * 100)


def sizes(genotypes, count):
    return np.bincount([species(one) for one in genotypes], minlength=count + 1)[1:].tolist()


def quotas(fitness_by_species, size, **settings):
    parents = [member(i) for i, members in enumerate(fitness_by_species, 1) for _ in members]
    fitness = [value for members in fitness_by_species for value in members]
    return sizes(offspring(parents, fitness, size, **settings), len(fitness_by_species))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("lowest", [0, -1], ids=["positive", "partly negative"])
def test_quotas_follow_shared_fitness_as_in_the_reference(seed, lowest):
    random = np.random.default_rng(seed)
    fitness = [random.uniform(lowest, 3, size).tolist() for size in random.integers(1, 9, 7)]
    found, expected = quotas(fitness, 101), reference.quotas(fitness, 101)
    if found != expected:  # An offspring that rounding loses at the end goes to the best species.
        expected[-1] -= 1
        expected[fitness.index(max(fitness, key=max))] += 1
    assert found == expected
    assert quotas([[-f for f in members] for members in fitness], 101, minimise=True) == expected


def test_a_large_species_gets_no_more_offspring_than_a_small_one_as_fit():
    assert quotas([[2] * 30, [2]], 100) == [50, 50]


@pytest.mark.parametrize("fitness", [0, -5, np.nan])
def test_species_share_alike_when_no_fitness_tells_them_apart(fitness):
    assert quotas([[fitness]] * 4, 100) == [25] * 4


def test_huge_fitness_does_not_overflow_the_shares():
    assert quotas([[2.0**1023] * 4, [2.0**1021]], 101) == [80, 21]


def test_the_best_species_keeps_one_offspring_however_poor_its_mean():
    assert quotas([[10, *[0] * 99], [9], [9]], 10)[0] == 1


def ranked_parents(size, **settings):
    """The share of offspring from each of ten parents, best first."""
    parents = [member(1, rank) for rank in reversed(range(10))]
    children = offspring(parents, list(range(10)), size, **settings)
    return np.bincount([tag(child) for child in children], minlength=10) / size


@pytest.mark.parametrize(("fraction", "parents"), [(0, 1), (0.2, 3), (0.45, 5), (1, 10)])
def test_the_best_of_a_species_breed_evenly(fraction, parents):
    shares = ranked_parents(1500, survival_fraction=fraction)
    assert shares[:parents] == pytest.approx([1 / parents] * parents, abs=0.035)
    assert not shares[parents:].any()


def test_rank_selection_falls_linearly_from_twice_the_mean_to_nothing():
    shares = ranked_parents(3000, survival_fraction=1, rank_selection=True)
    assert shares == pytest.approx(np.linspace(0.2, 0, 10), abs=0.02)


@pytest.mark.parametrize(("quota", "copies"), [(5, 0), (6, 1)])
def test_a_champion_is_copied_unchanged_if_its_species_has_six_offspring(quota, copies):
    changes = {"elite_quota": 6, "weight_mutation_rate": 1, "perturb_all_rate": 1}
    children = offspring([member(1, 1), member(1, 2)], [1, 2], quota, **changes)
    assert children.count(member(1, 2)) == copies
    assert member(1, 1) not in children


def generations(fitness_of, count, species_count=3, **settings):
    """Each generation's genotypes. `fitness_of` takes a species and a generation."""
    search = search_from(
        [member(i + 1) for i in range(species_count)], **{"population_size": 300, **settings}
    )
    history = {}
    for generation in range(1, count + 1):
        search.ask()
        history[generation] = genotypes = unpack(search.population)
        search.tell([fitness_of(species(one), generation) for one in genotypes])
    return history


def test_a_species_loses_its_share_once_its_record_has_stood_for_15_generations():
    history = generations(lambda kind, generation: 1 + (kind == 1) * generation * 1e-6, 16)
    assert sizes(history[15], 3) == pytest.approx([100] * 3, abs=1)
    assert sizes(history[16], 3) == pytest.approx([294, 3, 3], abs=1)


def test_the_best_species_survives_when_every_species_is_stagnant():
    history = generations(lambda kind, _: kind, 20, population_size=12)
    assert sizes(history[20], 3) == [2, 4, 6]


def test_a_stagnant_best_species_is_not_wiped_out():
    def fitness(kind, generation):
        return 2 if kind == 1 else 1 + generation * 1e-6

    assert sizes(generations(fitness, 20, population_size=12)[20], 3)[0] == 1


def test_the_cull_takes_the_most_stagnant_old_species_for_good_and_spares_the_best():
    def fitness(kind, generation):
        last_record = {1: 1, 2: 25, 3: 20, 4: 28}[kind]
        rising = generation if generation > 30 else min(generation, last_record)
        return 1 + (kind == 1) * 1e-3 + rising * 1e-6

    history = generations(fitness, 33, 4, cull_interval=30, stagnation_generations=99)
    assert sizes(history[30], 4) == pytest.approx([75] * 4, abs=1)
    for generation in (31, 33):
        assert sizes(history[generation], 4) == pytest.approx([100, 100, 1, 100], abs=1)


def test_young_species_are_not_culled():
    history = generations(lambda *_: 1, 12, cull_interval=10)
    assert sizes(history[12], 3) == pytest.approx([100] * 3, abs=1)


@pytest.mark.parametrize(("count", "expected"), [(3, [0, 150, 151]), (1, [301])])
def test_after_20_generations_without_a_record_the_best_two_species_fill_the_population(
    count, expected
):
    history = generations(
        lambda kind, _: kind, 22, count, refocus_generations=20, population_size=301
    )
    assert min(sizes(history[21], count)) > 0
    assert all(one == member(species(one)) for one in history[21])
    assert sizes(history[22], count) == expected
    unchanged = Counter(species(one) for one in history[22] if one == member(species(one)))
    assert list(unchanged.values()) == [1] * min(count, 2)


def test_a_fifth_of_refocused_offspring_gain_a_link():
    search = search_from(
        [member(1)], population_size=1000, refocus_generations=1, add_link_rate=1e-9
    )
    for _ in range(3):
        search.tell(np.ones(len(search.ask())))
    assert share(len(one.genes) == 5 for one in unpack(search.population)) == pytest.approx(
        0.2, abs=0.04
    )
