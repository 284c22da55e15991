"""The single-precision kernels for tables, against double precision."""

import numpy as np
import pytest
from scipy.special import log_expit, log_softmax

from neatcore import Choice, Interface, Networks
from neatcore.activations import ACTIVATIONS
from neatcore.network.program import build_programs
from neatcore.tasks import Context, supervised
from neatcore.tasks.supervised import Rows, SupervisedTask
from tests.neatcore.specimens import tangled

# By name: output nodes, whether they are unbounded, and labels (none for a number).
KINDS = {
    "two labels, bounded": (1, False, 2),
    "three labels, bounded": (3, False, 3),
    "two labels, unbounded": (1, True, 2),
    "three labels, unbounded": (3, True, 3),
    "a number": (1, True, 0),
}


def table(kind, threads=1):
    """Over 256 different rows, which take two blocks, and 100 repeated ones."""
    outputs, unbounded, labels = KINDS[kind]
    interface, random = Interface.plain(3, outputs, unbounded), np.random.default_rng(0)
    if labels:
        interface = interface.model_copy(update={"answer": Choice(labels=list(range(labels)))})
    targets = random.integers(labels, size=300) if labels else random.normal(size=300)
    sensors, rows = random.normal(size=(300, 3)), np.arange(400) % 300
    task = SupervisedTask(None, Context(threads=threads))
    task.set_rows(interface, Rows(sensors[rows], targets[rows]), Rows(sensors[:50], targets[:50]))
    return task


def networks_for(kind, activation="tanh"):
    outputs, unbounded, _ = KINDS[kind]
    bounded = "sigmoid" if activation == "sigmoid" else "tanh"
    population = tangled(
        3, outputs, unbounded=unbounded, hidden_activation=activation, output_activation=bounded
    )
    return Networks(build_programs(population, 1.0, False))


def exact_fitness(kind, outputs, targets):
    count, unbounded, labels = KINDS[kind]
    if not labels:
        return 1 - ((outputs[:, 0] - targets) ** 2).mean()
    wanted = np.eye(labels)[targets][:, -count:]
    if not unbounded:
        return (wanted.size - abs(outputs - wanted).sum()) ** 2
    if count == 1:
        return np.exp(log_expit(outputs * (2 * wanted - 1)).mean())
    return np.exp((log_softmax(outputs, axis=1) * wanted).sum(axis=1).mean())


CASES = pytest.mark.parametrize(
    ("kind", "activation"),
    [(kind, "tanh") for kind in KINDS]
    + [("two labels, bounded", name) for name in ACTIVATIONS if name != "tanh"],
)


@CASES
def test_fitness_agrees_with_double_precision(kind, activation):
    task, networks = table(kind), networks_for(kind, activation)
    outputs = networks.activate_rows(task.train.sensors)
    expected = [exact_fitness(kind, own, task.train.targets) for own in outputs]
    assert task.evaluate(networks, 0).fitness == pytest.approx(expected, rel=2e-5, abs=2e-6)


def exact_loss(kind, outputs, targets):
    count, unbounded, labels = KINDS[kind]
    if not labels:
        return len(targets) / 2 * np.log(1 - exact_fitness(kind, outputs, targets) + 0.01)
    if unbounded:
        return -len(targets) * np.log(exact_fitness(kind, outputs, targets))
    return ((outputs - np.eye(labels)[targets][:, -count:]) ** 2).sum()


@CASES
def test_the_gradient_agrees_with_finite_differences(kind, activation):
    task, step = table(kind), 1e-6

    def loss(network):
        return exact_loss(kind, network.activate_rows(task.train.sensors), task.train.targets)

    for network in list(networks_for(kind, activation))[::8]:
        slopes = []
        for edge, weight in enumerate(network.weights.tolist()):
            network.weights[edge] = weight + step
            above = loss(network)
            network.weights[edge] = weight
            slopes.append((above - loss(network)) / step)
        value, gradient = task.gradient(network)
        assert value == pytest.approx(loss(network), rel=1e-4, abs=1e-2)
        assert gradient == pytest.approx(slopes, rel=1e-3, abs=1e-2)


@pytest.mark.parametrize("kind", KINDS)
def test_the_test_score_is_accuracy_or_r_squared_on_the_held_out_rows(kind):
    task, network = table(kind), networks_for(kind)[0]
    sensors, truth = task.test_rows
    answers = np.ravel([task.interface.decode(network.activate(row)) for row in sensors])
    if KINDS[kind][2]:
        expected = np.mean(answers == truth)
    else:
        expected = 1 - np.mean((answers - truth) ** 2) / truth.var()
    assert task.assess(network, 0).test_score == pytest.approx(expected)


@pytest.mark.parametrize("width", [32, 256, 512], ids=["ten blocks", "two", "one"])
def test_scores_are_the_same_on_any_number_of_threads(monkeypatch, width):
    monkeypatch.setattr(supervised.losses, "_MOST_WIDTH", width)
    monkeypatch.setattr(supervised, "_SHARES", 4)
    monkeypatch.setattr(supervised, "_WORTH_A_THREAD", 1)
    kind = "three labels, unbounded"
    one, three = (table(kind, threads).evaluate(networks_for(kind), 0) for threads in (1, 3))
    assert one.fitness.tolist() == three.fitness.tolist()


def test_gradients_are_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(supervised, "_WORTH_A_THREAD", 1)
    monkeypatch.setattr(supervised.losses, "_MOST_WIDTH", 32)
    kind = "three labels, unbounded"
    one, three = (table(kind, threads).gradient(networks_for(kind)[0]) for threads in (1, 3))
    assert (one[0], one[1].tolist()) == (three[0], three[1].tolist())
