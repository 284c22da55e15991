import numpy as np
import pytest

import neatcore
from neatcore import Run, Search, build_task
from neatcore.evolution.weight_search import MOST_CORRELATED
from tests.neatcore.specimens import finished, genotype, networks_of, plan, unpack


def rule_table(rows=300):
    """The class is the sign of a × b, and c to f are noise."""
    table = np.random.default_rng(0).uniform(-1, 1, (rows, 6))
    lines = [",".join([*map(str, row), "pq"[int(row[0] * row[1] > 0)]]) for row in table]
    return "\n".join(["a,b,c,d,e,f,class", *lines]).encode()


@pytest.mark.parametrize(
    ("task", "paper"), [("xor", 4755), ("double-pole", 3600), ("double-pole-no-velocity", 33_184)]
)
def test_it_solves_in_a_fraction_of_the_papers_evaluations(task, paper):
    runs = [finished(task, "adaptive", seed) for seed in range(1, 9)]
    assert all(run.solved for run in runs)
    assert np.mean([run.evaluations for run in runs]) < paper / 3


@pytest.mark.parametrize("task", ["xor", "noisy-xor", "table"])
def test_every_score_gradient_and_validation_counts_as_an_evaluation(task):
    one_plan = plan(task, "adaptive", max_evaluations=1234, stop_when_solved=False)
    problem, counted = build_task(one_plan, data=rule_table()), []

    def counting(function, cost):
        return lambda first, *rest: counted.append(cost(first)) or function(first, *rest)

    problem.evaluate = counting(problem.evaluate, len)
    problem.gradient = counting(problem.gradient, lambda _: 1)
    problem.validate = counting(problem.validate, lambda _: 1)
    run = Run(one_plan, task=problem)
    run.advance()
    assert 1100 < run.evaluations == sum(counted) <= 1234


def test_a_tasks_generation_limit_leaves_the_evaluation_limit():
    settings = plan("noisy-xor", "adaptive").settings
    assert (settings.max_generations, settings.max_evaluations) == (250, 50_000)


def weight_error(inputs, scales, budget):
    """The least error found on a bowl over the weights of a linear network, over the first."""
    wanted, errors = np.linspace(-1, 1, inputs), []
    search = Search.create(inputs, 1, unbounded=True, minimise=True, weight_search_patience=1000)
    while search.evaluations < budget:
        weights = search.ask().activate_rows(np.eye(inputs))[..., 0]
        search.tell(error := ((weights - wanted) ** 2 * scales).sum(axis=1))
        errors.append(error.min())
    return min(errors) / errors[0]


def test_the_weight_search_learns_a_narrow_valley():
    assert weight_error(5, np.geomspace(1, 1e4, 5), 3000) < 1e-6


def test_the_weight_search_works_beyond_the_size_of_its_covariance():
    assert weight_error(MOST_CORRELATED + 20, 1, 5000) < 0.1


def test_stalls_add_hidden_nodes_and_enlarge_the_population_up_to_its_limit():
    search, sizes, hidden = Search.create(2, 1, population_growth=3), [], []
    for _ in range(400):
        sizes.append(len(search.ask()))
        search.tell(np.zeros(sizes[-1]))
        hidden.append(max(len(one.hidden_ids) for one in unpack(search.population)))
    assert (sizes[0], sizes[-1], sorted(sizes)) == (12, 36, sizes)
    assert hidden[0] == 0 < hidden[-1]


def test_refinement_finds_the_two_inputs_among_twenty():
    results = [finished("noisy-xor", "adaptive", seed, inputs=20).result() for seed in range(20)]
    assert np.mean([result.test_score for result in results]) >= 0.99
    assert sum(result.inputs_used == ["x1", "x2"] for result in results) >= 18


def test_it_learns_a_table_that_no_linear_model_can():
    run = Run(plan("table", "adaptive"), data=rule_table())
    run.advance()
    result = run.result()
    assert result.test_score > 0.9 > 0.7 > result.details["linear_baseline"]


def test_it_does_not_know_which_task_it_has():
    named = neatcore.evolve("xor", max_evaluations=600, stop_when_solved=False)
    task = build_task(plan())
    anonymous = Search.create(2, 1)
    for best in named.history.generations["best"]:
        anonymous.tell(fitness := task.evaluate(anonymous.ask(), 0).fitness)
        assert fitness.max() == best


@pytest.mark.parametrize("target", ["class", "a"])
def test_of_two_equal_networks_the_smaller_validates_better(target):
    task = build_task(plan("table", target=target), data=rule_table())
    inputs = len(task.interface.sensors)
    used, idle = (1, 0, inputs + 1, 0.5), (2, 1, inputs + 1, 0.0)
    small, large = networks_of(
        [genotype(*genes, inputs=inputs) for genes in ([used], [used, idle])]
    )
    assert task.validate(large) < task.validate(small)
    assert task.validate(large) == pytest.approx(task.validate(small), abs=0.01)
