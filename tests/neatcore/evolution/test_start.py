from itertools import product

import pytest

from neatcore import Search
from tests.neatcore.specimens import share, unpack

INPUTS, BIAS, OUTPUTS = [0, 1, 2], 3, [4, 5]


def first_generation(method, **settings):
    search = Search.create(3, 2, method=method, population_size=300, **settings)
    search.ask()
    return unpack(search.population)


@pytest.mark.parametrize("method", ["neat", "fd-neat", "nonmating"])
def test_a_minimal_start_joins_every_sensor_to_every_output(method):
    for one in first_generation(method):
        assert one.pairs == set(product([*INPUTS, BIAS], OUTPUTS))
        assert not one.hidden_ids


def test_first_weights_are_spread_evenly_between_minus_one_and_one():
    weights = [weight for one in first_generation("neat") for weight in one.weights]
    assert len(set(weights)) == len(weights)
    assert (min(weights), max(weights)) == pytest.approx((-1, 1), abs=0.01)
    assert share(abs(weight) < 0.5 for weight in weights) == pytest.approx(0.5, abs=0.04)


def test_fs_neat_starts_from_one_random_input_link_beside_the_bias():
    chosen = set()
    for one in first_generation("fs-neat"):
        assert one.pairs >= set(product([BIAS], OUTPUTS))
        [link] = one.pairs - set(product([BIAS], OUTPUTS))
        chosen.add(link)
    assert chosen == set(product(INPUTS, OUTPUTS))


@pytest.mark.parametrize(
    ("method", "choices"), [("fd-neat", {(0, 1, 2)}), ("fs-neat", {(0,), (1,), (2,)})]
)
def test_a_first_hidden_layer_stands_between_the_chosen_inputs_and_the_outputs(method, choices):
    found = set()
    for one in first_generation(method, initial_hidden_nodes=4):
        heard, hidden = sorted({source for source, _ in one.pairs} & {*INPUTS}), one.hidden_ids
        assert len(hidden) == 4
        assert one.pairs == {*product([*heard, BIAS], hidden), *product([*hidden, BIAS], OUTPUTS)}
        found.add(tuple(heard))
    assert found == choices


def test_a_random_start_draws_one_to_ten_hidden_nodes_and_half_of_the_links():
    genotypes = first_generation("initial-random")
    hidden = [len(one.hidden_ids) for one in genotypes]
    possible = sum(4 * (h + 2) + h * (h - 1) // 2 + 2 * h for h in hidden)
    assert set(hidden) == set(range(1, 11))
    assert sum(len(one.genes) for one in genotypes) / possible == pytest.approx(0.5, abs=0.02)


def test_bias_links_can_be_left_out_and_self_links_put_in():
    changes = {"memory": True, "initial_bias_links": False, "initial_self_links": True}
    one = first_generation("neat", **changes)[0]
    assert one.pairs == {*product(INPUTS, OUTPUTS), (4, 4), (5, 5)}
    assert all(gene.recurrent == (gene.source == gene.target) for gene in one.genes)


@pytest.mark.parametrize(("unbounded", "expected"), [(False, "tanh"), (True, "identity")])
def test_outputs_and_hidden_nodes_get_their_own_activations(unbounded, expected):
    changes = {"hidden_activation": "relu", "output_activation": "tanh", "initial_hidden_nodes": 1}
    one = first_generation("neat", unbounded=unbounded, **changes)[0]
    assert one.neurons == {4: expected, 5: expected, 6: "relu"}
