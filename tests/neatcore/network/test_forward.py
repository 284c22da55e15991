import numpy as np
import pytest

from neatcore import Networks
from neatcore.activations import ACTIVATIONS
from neatcore.network.program import build_programs
from tests.neatcore import reference
from tests.neatcore.specimens import genotype, networks_of, tangled, unpack

ROWS = np.random.default_rng(0).normal(size=(7, 3))
KINDS = [
    *({"hidden_activation": name} for name in ACTIVATIONS),
    {"output_activation": "tanh", "initial_links": "one", "initial_bias_links": False},
    {"unbounded": True, "initial_links": "random"},
]


def close_to(expected):
    return pytest.approx(np.array(expected), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("recurrent", [False, True], ids=["feed-forward", "recurrent"])
@pytest.mark.parametrize("kind", KINDS, ids=str)
class TestEvolvedGenomes:
    @pytest.fixture
    def networks(self, kind, recurrent):
        return Networks(build_programs(tangled(memory=recurrent, **kind), 0.5, recurrent))

    @pytest.fixture
    def genotypes(self, kind, recurrent):
        return unpack(tangled(memory=recurrent, **kind))

    def test_agree_with_the_reference_step_by_step(self, networks, genotypes, recurrent):
        for network, one in zip(networks, genotypes, strict=True):
            oracle = reference.Network(one, 0.5, recurrent)
            answers = [network.activate(row) for row in ROWS]
            assert answers == close_to([oracle.activate(row) for row in ROWS])

    def test_answer_each_row_of_a_table_as_after_a_reset(self, networks, genotypes, recurrent):
        expected = [
            [reference.Network(one, 0.5, recurrent).activate(row) for row in ROWS]
            for one in genotypes
        ]
        assert networks.activate_rows(ROWS) == close_to(expected)
        assert networks[-1].activate_rows(ROWS) == close_to(expected[-1])


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize(("activation", "silent"), [("sigmoid", 0), ("gauss", 0), ("tanh", 0.5)])
def test_an_output_that_no_signal_reaches_holds_zero(recurrent, activation, silent):
    bare = genotype(activation=activation)
    cut_off = genotype((1, 0, 4, 1.0, False), (2, 4, 3), activation=activation)
    for network in networks_of([bare, cut_off], recurrent=recurrent):
        assert [network.activate([1, 1]) for _ in range(3)] == [[silent]] * 3


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_neuron_fed_by_the_bias_alone_is_kept(recurrent):
    constant = genotype((1, 2, 4, 3.0), (2, 4, 3, 2.0), activation="identity")
    assert networks_of([constant], 0.5, recurrent)[0].activate([9, 9]) == [3.0]


@pytest.mark.parametrize(
    ("recurrent", "expected"), [(False, [1, 2, 3, 4, 5]), (True, [1, 1, 1, 2, 3])]
)
def test_each_hidden_node_delays_a_signal_in_a_recurrent_network_alone(recurrent, expected):
    chain = genotype((1, 0, 4), (2, 4, 5), (3, 5, 3), activation="identity")
    [network] = networks_of([chain], recurrent=recurrent)
    assert [network.activate([signal, 0])[0] for signal in range(1, 6)] == expected


def test_a_recurrent_network_remembers_until_it_is_reset():
    adder = genotype((1, 0, 3), (2, 3, 3, 1.0, True, True), activation="identity")
    [network] = networks_of([adder], recurrent=True)
    assert [network.activate([signal, 0])[0] for signal in (1, 2, 3)] == [1, 3, 6]
    network.reset()
    assert network.activate([4, 0]) == [4]


def test_the_wrong_number_of_inputs_is_refused():
    [network] = networks_of([genotype((1, 0, 3))])
    with pytest.raises(ValueError, match="takes 2 inputs, not 3"):
        network.activate([1, 2, 3])
    with pytest.raises(ValueError, match="rows of 2 inputs"):
        network.activate_rows([1, 2])
