"""Champions and success tests, on a task that plays back given scores."""

import numpy as np
import pytest

from neatcore import Interface, Run, Traits
from neatcore.tasks import Context, Scores, Task, Verdict
from tests.neatcore.specimens import finished, plan, species_of, unpack


class Scripted(Task):
    interface = Interface.plain(2, 1)

    def __init__(self, fitness, passed=None, validation=(), solvers=(), **traits):
        """`solvers` and `tested` name networks as (generation, index)."""
        super().__init__(None, Context())
        self.traits, self.validation_cost = Traits(**traits), 3 if validation else 0
        self.fitness, self.passed, self.validation = fitness, passed, validation
        self.solvers, self.tested, self.seeds, self.generation = solvers, [], [], 0

    def evaluate(self, networks, seed):
        self.seeds.append(seed)
        self.generation += 1
        passed = self.passed and np.array(self.passed[self.generation - 1], bool)
        return Scores(np.array(self.fitness[self.generation - 1], float), passed)

    def validate(self, network):
        return self.validation[self.generation - 1]

    def test(self, network, fitness, seed):
        self.seeds.append(seed)
        self.tested.append((self.generation, network.index))
        return Verdict(self.tested[-1] in self.solvers)


def run_of(task, **settings):
    size, generations = len(task.fitness[0]), len(task.fitness)
    settings = {"speciation": False, **settings}
    return Run(plan(population_size=size, max_generations=generations, **settings), task=task)


@pytest.mark.parametrize(
    ("minimise", "expected"), [(False, [(1, 5), (2, 9)]), (True, [(1, 2), (3, -1)])]
)
def test_the_champion_is_the_best_network_ever_seen(minimise, expected):
    run = run_of(Scripted([[2, 5], [9, 3], [-1, 9], [np.inf, -np.inf]], minimise=minimise))
    champions = run.advance().champions
    assert [(one.generation, one.fitness) for one in champions] == expected
    assert run.champion == champions[-1]


def test_the_champion_does_not_change_as_its_descendants_do():
    run = run_of(Scripted([[1, 9]] + [[0, 0]] * 5))
    run.advance(generations=1)
    weights = unpack(run.search.population)[1].weights
    run.advance()
    assert [link.weight for link in run.champion.links] == weights


def test_a_solved_run_hands_over_the_network_that_passed_not_the_fittest():
    task = Scripted([[1, 2, 9], [3, 4, 8], [0, 0, 0]], [[0, 0, 0], [1, 1, 0]], solvers=[(2, 1)])
    run = run_of(task)
    run.advance()
    assert task.tested == [(2, 1)]
    assert (run.generation, run.champion.fitness, run.champion.solved) == (2, 4, True)


def test_after_success_only_a_better_network_that_passes_too_takes_over():
    task = Scripted(
        [[5, 0], [4, 0], [9, 0], [7, 0]], [[1, 0]] * 4, solvers=[(1, 0), (2, 0), (4, 0)]
    )
    run = run_of(task, stop_when_solved=False)
    assert [one.fitness for one in run.advance().champions] == [5, 7]
    assert run.result().evaluations_to_solve == 2


def test_a_species_champion_is_tested_again_only_after_a_record():
    task = Scripted([[1, 2], [2, 1], [1, 1], [3, 1], [3, 3]])
    run_of(task).advance()
    assert task.tested == [(1, 1), (4, 0)]


def test_the_test_goes_to_the_best_species_that_has_not_had_it():
    task = Scripted([[14, 16, 2]] * 4)
    clones = {"weight_mutation_rate": 0, "add_node_rate": 0, "add_link_rate": 0}
    run = run_of(task, speciation=True, compatibility_threshold=1e-9, **clones)
    run.advance()
    assert task.tested == [(1, 1), (2, 0), (3, 2)]
    assert species_of(run.search) == [1, 2, 3]


def test_a_noisy_champion_is_chosen_by_validation_not_by_luck():
    task = Scripted([[99, 0], [1, 0], [50, 0]], validation=[2, 6, 4], noisy=True, solvable=False)
    run = run_of(task)
    run.advance()
    assert (run.champion.generation, run.champion.fitness) == (2, 6)
    assert (run.evaluations, task.tested) == (3 * (2 + 3), [])


def test_no_success_test_meets_a_seed_of_training():
    task = Scripted([[generation, 0] for generation in range(20)])
    run_of(task).advance()
    assert len(set(task.seeds)) == len(task.seeds) == 40


@pytest.mark.parametrize("method", ["neat", "adaptive"])
def test_success_tests_have_no_effect_on_selection(method):
    settings = {"population_size": 30, "max_generations": 12, "stop_when_solved": False}
    untested = Run(plan("double-pole-no-velocity", method, **settings))
    untested.task.traits = Traits(solvable=False)
    untested.advance()
    tested = finished("double-pole-no-velocity", method, **settings)
    assert tested.result().success_tests > untested.result().success_tests == 0
    assert unpack(tested.search.population) == unpack(untested.search.population)
