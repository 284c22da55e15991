import random

import pytest

from neatcore import SpecError, evolve


def distance(network):
    return abs(network.activate([1.0])[0] - 0.3)


def test_minimising_stops_at_the_goal_with_the_network_that_reached_it():
    evolved = evolve(distance, inputs=["dose"], outputs=1, minimise=True, goal=0.002)
    assert evolved.solved
    assert distance(evolved.network) == evolved.fitness <= 0.002
    assert evolved.champion.predict([1.0]) == pytest.approx([0.3], abs=0.002)


def test_the_same_seed_gives_the_same_champion():
    one, same, other = (evolve(distance, 1, 1, seed=s, max_generations=3) for s in (1, 1, 2))
    assert one.champion == same.champion != other.champion


def test_a_lucky_noisy_score_solves_nothing():
    noise = random.Random(1)
    evolved = evolve(lambda _: noise.gauss(0, 1), 1, 1, noisy=True, goal=0.6, max_evaluations=3000)
    assert evolved.history.generations["best_so_far"].max() > 2
    assert not evolved.solved
    assert abs(evolved.result.test_score) < 0.4


def test_memory_lets_a_network_recall_an_earlier_input():
    def recalls(network):
        error = 0
        for bit in (0, 1):
            network.reset()
            network.activate([2 * bit - 1])
            error += abs(network.activate([0])[0] - bit)
        return error

    assert evolve(recalls, 1, 1, memory=True, minimise=True, goal=0.2, method="neat").solved
    assert evolve(recalls, 1, 1, minimise=True, max_generations=5).fitness == pytest.approx(1)


def test_every_mistake_in_the_arguments_is_reported_at_once():
    with pytest.raises(SpecError) as caught:
        evolve(distance, inputs=1, minimize=True, population_size=0)
    assert {p.path[-1] for p in caught.value.problems} == {"outputs", "minimize", "population_size"}
    assert "Did you mean 'minimise'" in str(caught.value)


def test_a_forgotten_return_is_an_error_and_the_users_own_errors_pass_through():
    with pytest.raises(TypeError, match="must return one number"):
        evolve(lambda _: None, 1, 1)
    with pytest.raises(ZeroDivisionError):
        evolve(lambda _: 1 / 0, 1, 1)
