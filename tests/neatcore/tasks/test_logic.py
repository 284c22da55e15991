"""XOR, parity and the multiplexers."""

from itertools import product

import pytest

from neatcore import build_task
from tests.neatcore import reference
from tests.neatcore.specimens import finished, genotype, networks_of, plan, tangled, unpack


def parity(bits):
    return sum(bits) % 2


def multiplexer(width):
    return lambda bits: bits[width + int("".join(map(str, bits[:width])), 2)]


TABLES = pytest.mark.parametrize(
    ("name", "options", "inputs", "rule"),
    [
        ("xor", {}, 2, parity),
        ("parity", {}, 4, parity),
        ("parity", {"bits": 3}, 3, parity),
        ("multiplexer", {}, 6, multiplexer(2)),
        ("multiplexer", {"address_bits": 3}, 11, multiplexer(3)),
    ],
    ids=["xor", "4-parity", "3-parity", "6-multiplexer", "11-multiplexer"],
)


@TABLES
def test_the_whole_truth_table_follows_the_rule(name, options, inputs, rule):
    patterns, answers = build_task(plan(name, **options)).examples()
    table = sorted(zip(map(tuple, patterns.tolist()), answers.tolist(), strict=True))
    assert table == [(bits, rule(bits)) for bits in product((0, 1), repeat=inputs)]


@pytest.mark.parametrize(("name", "inputs"), [("xor", 2), ("parity", 4)])
def test_fitness_is_the_square_of_the_patterns_less_the_total_error(name, inputs):
    genotypes, expected = unpack(tangled(inputs, 1)), []
    patterns = list(product((0, 1), repeat=inputs))
    for network in map(reference.Network, genotypes):
        error = sum(abs(network.activate(bits)[0] - parity(bits)) for bits in patterns)
        expected.append((len(patterns) - error) ** 2)
    fitness = build_task(plan(name)).evaluate(networks_of(genotypes), 0).fitness
    assert fitness == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("name", "options"), [("xor", {}), ("parity", {"bits": 2})])
@pytest.mark.parametrize(("height", "solved"), [(0.5, True), (0.499, False)])
def test_success_is_every_output_on_the_right_side_of_a_half(name, options, height, solved):
    # height * (x1 + x2 - 2 * relu(x1 + x2 - 1))
    hidden = (1, 0, 4), (2, 1, 4), (3, 2, 4, -1.0)
    output = (4, 0, 3, height), (5, 1, 3, height), (6, 4, 3, -2 * height)
    networks = networks_of([genotype(*hidden, *output, activation="relu")])
    task = build_task(plan(name, **options))
    assert task.evaluate(networks, 0).passed.tolist() == [solved]
    assert task.test(networks[0], 0.0, 0).solved == solved


@pytest.mark.parametrize("method", ["neat", "adaptive"])
def test_a_solved_run_hands_over_a_network_that_computes_xor(method):
    champion = finished("xor", method).champion
    assert [champion.predict(bits) for bits in product((0, 1), repeat=2)] == [0, 1, 1, 0]
    assert champion.solved
    assert champion.hidden_nodes
