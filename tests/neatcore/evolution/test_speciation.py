import numpy as np
import pytest

from neatcore import Search
from tests.neatcore import reference
from tests.neatcore.specimens import (
    RESTLESS,
    described,
    genotype,
    search_from,
    species_of,
    tangled,
    unpack,
)

COEFFICIENTS = {"excess_coefficient": 1.3, "disjoint_coefficient": 0.7, "weight_coefficient": 0.45}


def homes(genotypes, threshold, **settings):
    search = search_from(genotypes, compatibility_threshold=threshold, **settings)
    search.tell(np.ones(len(search.ask())))
    return species_of(search)


def assert_distance(pair, distance, **settings):
    assert homes(pair, distance + 1e-9, **settings) == [1, 1]
    assert homes(pair, distance - 1e-9, **settings) == [1, 2]


def test_distance_counts_excess_and_disjoint_genes_without_dividing_by_size():
    one = genotype((1, 0, 3, 1.0), (2, 1, 3, 1.0), (4, 2, 3))
    other = genotype((1, 0, 3, 2.0), (2, 1, 3, -1.0), (3, 0, 4), (5, 4, 3), (6, 1, 4), (7, 2, 4))
    assert_distance([one, other], 3 * 1.3 + 2 * 0.7 + 1.5 * 0.45, **COEFFICIENTS)


def test_distance_agrees_with_the_reference_on_evolved_genomes():
    genotypes = unpack(tangled())
    settings = search_from(genotypes, **COEFFICIENTS).settings
    for pair in zip(genotypes[:20], genotypes[20:], strict=True):
        assert_distance(pair, reference.distance(*pair, settings), **COEFFICIENTS)


def test_genomes_with_no_gene_in_common_can_share_a_species():
    assert_distance([genotype((1, 0, 3)), genotype((2, 1, 3))], 2)
    assert homes([genotype(), genotype()], 3) == [1, 1]


def test_a_distance_equal_to_the_threshold_is_too_far():
    pair = [genotype((1, 0, 3, 0.0)), genotype((1, 0, 3, 3.0))]
    assert homes(pair, 3, weight_coefficient=1) == [1, 2]


def test_a_genome_joins_the_first_species_that_fits_not_the_nearest():
    genotypes = [genotype((1, 0, 3, weight)) for weight in (0.0, 3.5, 2.9)]
    assert homes(genotypes, 3, weight_coefficient=1) == [1, 2, 1]


@pytest.mark.parametrize(
    "changes",
    [
        {"method": "neat"},
        {"method": "neat", "memory": True, "target_species": 6},
        {"method": "fs-neat", **COEFFICIENTS},
        {"method": "initial-random", "compatibility_threshold": 25},
    ],
    ids=str,
)
def test_species_form_around_last_generations_champions_as_in_the_reference(changes):
    search = Search.create(3, 2, population_size=40, **RESTLESS, **changes)
    random, champions, next_id = np.random.default_rng(0), {}, 1
    for _ in range(12):
        threshold = search.tally["threshold"]
        fitness = random.random(len(search.ask()))
        search.tell(fitness)
        genotypes = unpack(search.population)
        expected = reference.speciate(genotypes, champions, next_id, search.settings, threshold)
        assert species_of(search) == expected
        best_last = sorted(zip(expected, fitness, genotypes, strict=True))
        champions = {home: one for home, _, one in best_last}
        next_id = max(next_id, max(expected) + 1)
    assert next_id > 5


@pytest.mark.parametrize("threshold", [0.3, 30])
def test_a_target_steers_the_number_of_species_from_either_side(threshold):
    changes = {"target_species": 10, "compatibility_threshold": threshold}
    search, random, counts = (
        Search.create(3, 1, method="neat", **changes),
        np.random.default_rng(0),
        [],
    )
    for _ in range(100):
        search.tell(random.random(len(search.ask())))
        counts.append(len(described(search)[1]))
    assert np.mean(counts[50:]) == pytest.approx(10, abs=3)
