"""Each operator alone. Nodes 0 and 1 are inputs, 2 is the bias and 3 the output."""

import numpy as np
import pytest

from tests.neatcore.reference import Gene
from tests.neatcore.specimens import genotype, offspring, share

MINIMAL = genotype((1, 0, 3, 0.3), (2, 1, 3, -0.7), (3, 2, 3, 0.9))
CHAIN = genotype((1, 0, 3, 0.3, False), (2, 0, 4), (3, 4, 5, 1.0, False), (4, 5, 3))
WIDE = genotype(*((i + 1, i, 20, 50.0) for i in range(20)), inputs=19)


def fates(parent, **settings):
    """By offspring and gene, whether a weight of 50 was perturbed and whether it was replaced."""
    settings = {"weight_mutation_rate": 1, "weight_limit": 100, **settings}
    weights = np.array([child.weights for child in offspring([parent], size=1000, **settings)])
    return (weights > 25) & (weights != 50), weights < 25


def test_without_mutation_or_crossover_offspring_are_clones():
    assert offspring([CHAIN], size=3) == [CHAIN] * 3


def test_weights_are_perturbed_replaced_or_left_at_their_rates():
    perturbed, replaced = fates(WIDE, perturb_all_rate=0)
    assert (perturbed.mean(), replaced.mean()) == pytest.approx((0.7, 0.2), abs=0.015)


def test_perturbing_all_weights_is_harsher_on_the_newest_of_a_large_genome():
    perturbed, replaced = fates(WIDE, perturb_all_rate=1)
    assert perturbed[:, :17].all()
    newest = perturbed[:, 17:].mean(), replaced[:, 17:].mean()
    assert newest == pytest.approx((0.5, 0.2), abs=0.03)


def test_small_genomes_average_the_authors_rates_and_disabled_genes_mutate_too():
    perturbed, replaced = fates(
        WIDE._replace(genes=[g._replace(enabled=False) for g in WIDE.genes[:9]])
    )
    assert (perturbed.mean(), replaced.mean()) == pytest.approx((0.85, 0.1), abs=0.02)


@pytest.mark.parametrize(("rates", "centre"), [((1, 0), 0.3), ((0, 1), 0)])
def test_perturbation_and_replacement_are_uniform_up_to_the_power(rates, centre):
    settings = dict(zip(("perturb_rate", "replace_rate"), rates, strict=True))
    children = offspring(
        [MINIMAL], size=2000, weight_mutation_rate=1, perturb_all_rate=0, **settings
    )
    quartiles = np.quantile([child.weights[0] - centre for child in children], np.linspace(0, 1, 5))
    assert quartiles == pytest.approx(np.linspace(-2.5, 2.5, 5), abs=0.15)


def test_weights_stop_at_the_limit():
    children = offspring([MINIMAL], weight_mutation_rate=1, weight_power=20)
    weights = [weight for child in children for weight in child.weights]
    assert (min(weights), max(weights)) == (-8, 8)


def test_a_new_node_splits_a_link_with_weight_one_in_and_the_old_weight_out():
    splits = set()
    for child in offspring([MINIMAL], add_node_rate=1, hidden_activation="relu"):
        [node], [old] = child.hidden_ids, [gene for gene in child.genes if not gene.enabled]
        number = child.genes[3].innovation
        assert child.genes[3:] == [
            Gene(number, old.source, node, 1.0),
            Gene(number + 1, node, old.target, old.weight),
        ]
        assert child.neurons[node] == "relu"
        splits.add((old.source, node, number))
    # Each of the two input links has one set of markings, and the bias link is never split.
    assert sorted(source for source, _, _ in splits) == [0, 1]
    assert sorted(marks for _, *marks in splits) == [[1000, 1000], [1001, 1002]]


def test_a_genome_with_no_link_to_split_stays_as_it_is():
    parent = genotype((1, 0, 3, 0.5, False), (2, 2, 3))
    assert offspring([parent], size=5, add_node_rate=1) == [parent] * 5


def test_splitting_a_recurrent_link_keeps_the_loop_marked():
    loop = genotype((1, 3, 3, 0.5, True, True))
    child = offspring([loop], add_node_rate=1, memory=True)[0]
    assert child.genes[1:] == [Gene(1000, 3, 1000, 1.0, True, True), Gene(1001, 1000, 3, 0.5)]


def new_links(parent, **settings):
    children = offspring([parent], add_link_rate=1, **settings)
    return [gene for child in children for gene in child.genes[len(parent.genes) :]]


def test_a_new_link_joins_any_free_pair_that_closes_no_loop_even_over_disabled_links():
    pairs = {(gene.source, gene.target) for gene in new_links(CHAIN)}
    assert pairs == {(0, 5), (4, 3), *((s, t) for s in (1, 2) for t in (3, 4, 5))}


def test_a_recurrent_link_closes_a_loop_and_is_mostly_a_self_link():
    genes = new_links(CHAIN, memory=True, recurrent_link_rate=1)
    assert {(g.source, g.target) for g in genes} == {(3, 3), (4, 4), (5, 5), (5, 4), (3, 4), (3, 5)}
    assert all(gene.recurrent for gene in genes)
    assert share(gene.source == gene.target for gene in genes) > 0.6


def test_a_link_between_outputs_counts_as_recurrent():
    parent = genotype((1, 0, 3), outputs=2)
    assert {gene.source for gene in new_links(parent)} == {0, 1, 2}
    recurrent = new_links(parent, memory=True, recurrent_link_rate=1)
    assert {(g.source, g.target) for g in recurrent} == {(3, 3), (4, 4), (3, 4), (4, 3)}


def test_equal_new_links_share_their_number_and_weight():
    genes = set(new_links(CHAIN))
    assert sorted(gene.innovation for gene in genes) == list(range(1000, 1008))
    assert len({gene.weight for gene in genes if abs(gene.weight) < 1}) == 8


def test_a_fully_joined_genome_gains_no_link():
    assert new_links(MINIMAL) == []


def test_a_mutation_adds_a_node_or_else_a_link_or_else_changes_weights():
    rates = {"add_node_rate": 0.3, "add_link_rate": 0.5, "weight_mutation_rate": 1}
    children = offspring([CHAIN], size=2000, perturb_all_rate=1, **rates)
    added = [len(child.genes) - 4 for child in children]
    assert np.bincount(added) / 2000 == pytest.approx([0.35, 0.35, 0.3], abs=0.035)
    assert [child.weights[:4] != CHAIN.weights for child in children] == [n == 0 for n in added]


def test_removal_deletes_one_enabled_input_link_and_spares_the_bias():
    parent = genotype((1, 0, 3), (2, 1, 3, 1.0, False), (3, 2, 3), (4, 1, 4), (5, 4, 3))
    lost = {frozenset(parent.pairs - c.pairs) for c in offspring([parent], remove_input_rate=1)}
    assert lost == {frozenset([(0, 3)]), frozenset([(1, 4)])}


def test_toggling_switches_one_link_but_never_cuts_off_its_source():
    parent = genotype((1, 0, 3), (2, 0, 4), (3, 4, 3), (4, 1, 3, 1.0, False))
    switches = {child.switches for child in offspring([parent], toggle_rate=1)}
    assert switches == {(0, 1, 1, 0), (1, 0, 1, 0), (1, 1, 1, 0), (1, 1, 1, 1)}


def test_reenabling_revives_the_oldest_disabled_link():
    assert {child.switches for child in offspring([CHAIN], reenable_rate=1)} == {(1, 1, 0, 1)}


def test_reenabling_each_link_gives_every_disabled_link_its_own_chance():
    switches = [child.switches for child in offspring([CHAIN], size=2000, reenable_each_rate=0.25)]
    assert np.mean(switches, axis=0) == pytest.approx([0.25, 1, 0.25, 1], abs=0.03)
    assert share(map(all, switches)) == pytest.approx(1 / 16, abs=0.02)
