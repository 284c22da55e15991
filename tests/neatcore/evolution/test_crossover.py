"""Two parents whose weights tell them apart: 1 in the small one and 3 in the large one."""

import numpy as np
import pytest

from tests.neatcore.specimens import genotype, offspring, share

MATCHING = [(number + 1, number, 13) for number in range(12)]
MATING = {"crossover_rate": 1, "survival_fraction": 1, "speciation": False}


def parent(weight, *own, enabled=True):
    return genotype(*((*gene, weight, enabled) for gene in [*MATCHING, *own]), inputs=12)


SMALL = parent(1.0, (21, 12, 13))
LARGE = parent(3.0, (20, 0, 14), (22, 14, 13))


def children(parents=(SMALL, LARGE), fitness=None, **settings):
    """The offspring that have both as parents: half of all."""
    born = offspring(parents, fitness, 600, **MATING, **{"mutate_child_rate": 0, **settings})
    mixed = [child for child in born if set(child.weights[:12]) not in ({1}, {3})]
    assert len(mixed) > 250
    return mixed


def test_picking_takes_each_matching_weight_from_either_parent():
    weights = np.array([child.weights[:12] for child in children(averaging_rate=0)])
    assert set(weights.flat) == {1, 3}
    assert weights.mean(axis=0) == pytest.approx([2] * 12, abs=0.2)


def test_two_in_five_children_average_all_matching_weights():
    kinds = [set(child.weights[:12]) for child in children()]
    assert all(kind in ({2}, {1, 3}) for kind in kinds)
    assert share(kind == {2} for kind in kinds) == pytest.approx(0.4, abs=0.08)


@pytest.mark.parametrize(
    ("fitness", "minimise", "giver"),
    [([2, 1], False, SMALL), ([1, 2], False, LARGE), ([2, 1], True, LARGE), ([1, 1], False, SMALL)],
    ids=["small is fitter", "large is fitter", "minimising", "tie"],
)
def test_unmatched_genes_come_from_the_fitter_parent_or_on_a_tie_the_smaller(
    fitness, minimise, giver
):
    for child in children(fitness=fitness, minimise=minimise):
        assert child.genes[12:] == giver.genes[12:]
        assert child.neurons == giver.neurons


def test_merging_gives_the_child_of_equal_parents_the_genes_of_both():
    for child in children(merge_ties=True):
        assert child.genes[12:] == sorted(SMALL.genes[12:] + LARGE.genes[12:])
    assert all(child.pairs == SMALL.pairs for child in children(fitness=[2, 1], merge_ties=True))


def test_merging_skips_genes_that_would_repeat_a_link_or_close_a_loop():
    one = parent(1.0, (20, 14, 15), (21, 15, 13))
    other = parent(3.0, (22, 15, 14), (23, 15, 13), (24, 0, 14))
    for child in children([one, other], merge_ties=True):
        assert [gene.innovation for gene in child.genes[12:]] == [20, 21, 24]


@pytest.mark.parametrize(
    ("averaging", "other_enabled", "disabled"),
    [(1, True, 0.75), (1, False, 0.75), (0, True, 0.875), (0, False, 1.0)],
)
def test_a_gene_that_a_parent_has_disabled_mostly_stays_so(averaging, other_enabled, disabled):
    parents = parent(1.0, enabled=False), parent(3.0, enabled=other_enabled)
    switches = [child.switches for child in children(parents, averaging_rate=averaging)]
    assert 1 - np.mean(switches) == pytest.approx(disabled, abs=0.025)


def test_the_child_of_different_parents_is_mutated_at_its_rate():
    born = children(fitness=[2, 1], mutate_child_rate=0.8, add_node_rate=1, averaging_rate=1)
    assert share(bool(child.hidden_ids) for child in born) == pytest.approx(0.8, abs=0.07)


def test_the_child_of_identical_parents_is_always_mutated():
    born = offspring([SMALL, SMALL], mutate_child_rate=0, add_node_rate=1, **MATING)
    assert all(child.hidden_ids for child in born)


@pytest.mark.parametrize(("rate", "crossed"), [(0, False), (1, True)])
def test_species_interbreed_only_at_the_interspecies_rate(rate, crossed):
    settings = {**MATING, "speciation": True, "interspecies_rate": rate, "averaging_rate": 1}
    born = offspring([SMALL, SMALL, LARGE, LARGE], **settings)
    assert any(child.weights[0] == 2 for child in born) == crossed
