import math
from itertools import product

import numpy as np
import pytest

from neatcore import build_task
from neatcore.activations import ACTIVATIONS
from neatcore.tasks import cart
from neatcore.tasks.double_pole import GENERALISATION_STARTS
from tests.neatcore import reference
from tests.neatcore.specimens import finished, genotype, networks_of, plan, tangled, unpack

BLIND = "double-pole-no-velocity"
RANDOM_STARTS = np.random.default_rng(9).uniform(-1, 1, (200, 6)) * [2.4, 1, 0.2, 1.5, 0, 0]


def controller(weights, inputs):
    """A weight for each input, then for the bias and the output's own last value."""
    genes = [(i + 1, i, inputs + 1, weight, True, i > inputs) for i, weight in enumerate(weights)]
    return genotype(*genes, inputs=inputs)


IDLE = controller([0], 6)
BALANCER = controller([-0.36, -0.15, -2.1, -2.19, 1.51, 1.15], 6)
BLIND_BALANCER = controller([-0.66, -4.69, 3.48, 1.12, -1.11], 3)


def rougher(one, count, spread):
    """Copies with disturbed weights, which last for all lengths of time."""
    factors = np.random.default_rng(0).normal(1, spread, (count, len(one.genes)))
    return [controller(weights, one.inputs) for weights in (factors * one.weights).tolist()]


def task(name, **options):
    return build_task(plan(name, **options))


def leaning(degrees):
    return [0, 0, math.radians(degrees), 0, 0, 0]


def controllers(*genotypes):
    return networks_of(genotypes, 0.5, recurrent=True)


@pytest.mark.parametrize(("options", "degrees"), [({}, 1), ({"start_angle": -4.5}, -4.5)])
def test_double_pole_fitness_counts_steps_up_to_the_failing_one(options, degrees):
    # More than play in lockstep at once.
    genotypes = [*unpack(tangled(6, 1, memory=True)), *rougher(BALANCER, 30, 0.6)]
    fitness = task("double-pole", **options).evaluate(controllers(*genotypes), 0).fitness
    steps = [len(reference.double_pole_episode(one, leaning(degrees), 60)) for one in genotypes]
    assert np.minimum(fitness, 61).tolist() == [count + 1 for count in steps]
    assert len(set(steps)) > 10


def test_a_free_cart_drops_its_short_pole_on_the_same_step_as_in_the_authors_code():
    tasks = [task("double-pole", start_angle=degrees) for degrees in (1, 4.5)]
    assert [one.evaluate(controllers(IDLE), 0).fitness[0] for one in tasks] == [29, 22]


def test_100_000_steps_solve_the_double_pole():
    fitness, passed = task("double-pole").evaluate(controllers(BALANCER, IDLE), 0)
    assert (fitness[0], passed.tolist()) == (100_000, [True, False])


@pytest.mark.parametrize(("goal", "passes"), [(28, True), (29, False)])
def test_a_fall_on_the_very_last_step_does_not_pass(monkeypatch, goal, passes):
    monkeypatch.setattr("neatcore.tasks.double_pole.GOAL_STEPS", goal)
    assert task("double-pole").evaluate(controllers(IDLE), 0).passed.tolist() == [passes]


def test_fitness_without_velocities_is_gruaus():
    genotypes = [BLIND_BALANCER, controller([0], 3), *rougher(BLIND_BALANCER, 12, 0.15)]
    episodes = [reference.double_pole_episode(one, leaning(1), 1000) for one in genotypes]
    fitness = task(BLIND).evaluate(controllers(*genotypes), 0).fitness
    assert fitness == pytest.approx(list(map(reference.gruau_fitness, episodes)), rel=1e-6)
    # Some fall too soon to earn anything for calm, some later, and some never.
    assert set(np.digitize(list(map(len, episodes)), [101, 1000])) == {0, 1, 2}


def test_the_625_starts_are_the_authors_grid():
    axes = [
        (1.08, 1.944),
        (0.675, 1.215),
        (0.03141576, 0.056548368),
        (0.07504876, 0.135087768),
    ]
    grid = product(*([-far, -near, 0, near, far] for near, far in axes), [0], [0])
    assert np.array(sorted(GENERALISATION_STARTS.tolist())) == pytest.approx(
        np.array(list(grid)), abs=1e-5
    )


def test_generalisation_counts_the_starts_balanced_for_1000_steps():
    blind, [network] = task(BLIND), controllers(BLIND_BALANCER)
    steps = blind.steps_from(network, GENERALISATION_STARTS, 1000)
    assert blind.assess(network, 0).details == {"generalisation": (steps == 1000).sum()}
    assert blind.test(network, 0.1, 0).solved
    for start, count in zip(GENERALISATION_STARTS[::26], steps[::26], strict=True):
        assert min(count, 60) == len(reference.double_pole_episode(BLIND_BALANCER, start, 60))


def test_each_network_gets_its_own_count_of_the_625_starts():
    blind, networks = task(BLIND), controllers(BLIND_BALANCER, controller([0], 3), BLIND_BALANCER)
    good, idle, again = (blind.assess(one, 0).details["generalisation"] for one in networks)
    assert good == again > 200 > idle


@pytest.mark.parametrize(("name", "needed"), [(BLIND, 200), ("single-pole", 50)])
def test_success_takes_the_long_test_and_enough_other_starts(monkeypatch, name, needed):
    def verdict(long_test, saved):
        def steps_from(self, network, starts, limit):
            steps = long_test if len(starts) == 1 else 999 + (np.arange(len(starts)) < saved)
            return np.minimum(np.atleast_1d(steps), limit)

        monkeypatch.setattr(cart.CartTask, "steps_from", steps_from)
        return task(name).test(controllers(IDLE)[0], 1.0, 0).solved

    assert verdict(100_000, needed)
    assert not verdict(100_000, needed - 1)
    assert not verdict(99_999, 625)


def test_single_pole_episodes_agree_with_the_reference():
    single, genotypes = task("single-pole"), unpack(tangled(4, 2, memory=True))
    starts = RANDOM_STARTS[:5]
    for network, one in zip(networks_of(genotypes, recurrent=True), genotypes, strict=True):
        expected = [len(reference.single_pole_episode(one, start[:4], 80)) for start in starts]
        assert single.steps_from(network, starts, 80).tolist() == expected


def test_each_single_pole_evaluation_draws_a_start_of_its_own_from_the_seed():
    pushers = networks_of([genotype((1, 4, 5), inputs=4, outputs=2)] * 30, recurrent=True)
    one, same, other = (
        task("single-pole").evaluate(pushers, s).fitness.tolist() for s in (1, 1, 2)
    )
    assert one == same != other
    assert len(set(one)) > 5


def test_a_solved_single_pole_champion_copes_with_starts_that_it_never_saw():
    run = finished("single-pole")
    network = run.champion.network()
    assert run.solved
    assert (run.task.steps_from(network, RANDOM_STARTS, 1000) == 1000).mean() > 0.3
    assert run.task.steps_from(network, np.array([leaning(1)]), 100_000) == [100_000]


@pytest.mark.parametrize(("one", "frames", "fell"), [(BALANCER, 1000, False), (IDLE, 30, True)])
def test_a_replay_shows_the_episode_that_was_scored(one, frames, fell):
    replay = task("double-pole").replay(controllers(one)[0])
    expected = [leaning(1), *reference.double_pole_episode(one, leaning(1), 20)]
    assert np.array(replay.states[:21]) == pytest.approx(np.array(expected), abs=1e-9)
    assert (len(replay.states), replay.details["fell"]) == (frames, fell)


@pytest.mark.parametrize("recurrent", [False, True], ids=["feed-forward", "recurrent"])
@pytest.mark.parametrize("name", ["single-pole", "double-pole"])
def test_networks_of_every_kind_last_as_long_in_lockstep_as_alone(name, recurrent):
    poles = task(name)
    shape = len(poles.seen), len(poles.interface.outputs)
    kinds = [{"hidden_activation": activation} for activation in ACTIVATIONS]
    kinds.append({"output_activation": "tanh", "initial_links": "one", "initial_bias_links": False})
    genotypes = [one for kind in kinds for one in unpack(tangled(*shape, memory=recurrent, **kind))]
    networks = networks_of(genotypes, poles.interface.bias, recurrent)

    together = poles.play_each(networks, poles.start, 80).balanced  # Later, rounding tells.
    # A replay also holds the start and the state in which a pole has fallen.
    alone = [min(len(poles.replay(network).states) - 2, 80) for network in networks]
    assert together.tolist() == alone
    assert len(set(alone)) > 8
