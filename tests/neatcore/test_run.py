import json
from collections import Counter

import numpy as np
import pytest

from neatcore import METHODS, History, Run, Spec, build_task
from tests.neatcore.specimens import finished, plan, story, unpack


def counted(task):
    """Count the work that `task` is asked for from now on."""
    counts = Counter()

    def wrap(name, cost):
        original = getattr(task, name)

        def wrapper(first, *rest):
            counts[name] += cost(first)
            return original(first, *rest)

        setattr(task, name, wrapper)

    wrap("evaluate", len)
    wrap("validate", lambda _: task.validation_cost)
    wrap("gradient", lambda _: 1)
    wrap("test", lambda _: 1)
    return counts


@pytest.mark.parametrize(
    ("task", "method", "work"),
    [
        ("xor", "neat", {"evaluate"}),
        ("xor", "adaptive", {"evaluate"}),
        ("double-pole-no-velocity", "adaptive", {"evaluate"}),
        ("single-pole", "neat", {"evaluate", "validate"}),
        ("spirals", "fd-neat", {"evaluate"}),
        ("spirals", "adaptive", {"evaluate", "gradient"}),
    ],
)
def test_every_fitness_computation_is_counted_and_fits_the_budget(task, method, work):
    run = Run(plan(task, method, max_evaluations=777))
    counts = counted(run.task)
    while not run.finished:
        tests = counts["test"]
        [row] = run.advance(generations=1).generations
        spent = counts["evaluate"] + counts["validate"] + counts["gradient"]
        assert run.evaluations == row["evaluations"] == spent <= 777
        assert counts["test"] - tests <= 1
    assert counts.keys() - {"test"} == work
    assert run.result().success_tests == counts["test"]


@pytest.mark.parametrize(
    ("limits", "generations"),
    [
        ({"max_generations": 3}, 3),
        ({"max_evaluations": 50}, 5),
        ({"max_evaluations": 49}, 4),
        ({"max_generations": 2, "max_evaluations": 50}, 2),
    ],
)
def test_a_run_ends_at_its_first_limit(limits, generations):
    run = finished(population_size=10, **limits)
    assert (run.generation, run.evaluations) == (generations, 10 * generations)
    assert (run.progress, len(run.advance().generations)) == (1, 0)


def test_a_run_that_goes_on_remembers_when_it_was_solved():
    stopped = finished().result()
    longer = finished(stop_when_solved=False, max_generations=stopped.generations + 10).result()
    assert longer.evaluations_to_solve == stopped.evaluations == 150 * stopped.generations
    assert longer.evaluations == stopped.evaluations + 1500
    assert longer.solved
    assert longer.fitness >= stopped.fitness


def told(one_plan, threads=1, **stretch):
    run, stretches = Run(one_plan, threads), []
    while not run.finished:
        stretches.append(run.advance(**stretch))
    return story(run, History.join(stretches))


@pytest.mark.parametrize(
    ("task", "method"),
    [("single-pole", "neat"), ("double-pole-no-velocity", "neat"), ("double-pole", "adaptive")],
)
def test_threads_and_slices_change_nothing(task, method):
    one_plan = plan(task, method, population_size=130, max_generations=7)
    whole = told(one_plan)
    assert told(one_plan, threads=2, generations=3) == whole
    assert told(one_plan, threads=4, seconds=0) == whole


@pytest.mark.parametrize("method", METHODS)
def test_the_seed_alone_decides_a_run(method):
    def tale(seed):
        return told(plan("xor", method, seed, population_size=20, max_generations=5))["population"]

    assert tale(1) == tale(1) != tale(2)


def test_the_folds_of_a_seed_start_from_different_networks():
    one, other = map(Run, Spec(task="spirals", folds=2).plans())
    assert unpack(one.search.population) != unpack(other.search.population)


def test_improvements_trace_the_best_fitness_and_are_thinned_in_long_runs(monkeypatch):
    run = Run(plan())
    rows = run.advance().generations
    rises = rows[np.diff(rows["best_so_far"], prepend=-1) > 0][
        ["evaluations", "best_so_far"]
    ].tolist()
    assert run.result().improvements == rises
    monkeypatch.setattr("neatcore.run.MOST_IMPROVEMENTS", 4)
    first, *middle, last = finished().result().improvements
    assert (first, len(middle), last) == (rises[0], 2, rises[-1])
    assert set(middle) < set(rises)


def test_a_run_without_one_finite_fitness_ends_with_a_champion_and_strict_json():
    one_plan = plan(population_size=10, max_generations=40)
    task = build_task(one_plan)
    scores = task.evaluate
    task.evaluate = lambda *given: scores(*given)._replace(fitness=np.resize([np.nan, np.inf], 10))
    run = Run(one_plan, task=task)
    assert run.advance().generations["population"].tolist() == [10] * 40
    result = run.result()
    assert (result.non_finite, result.fitness, result.solved) == (400, None, False)
    for model in (result, run.champion):
        json.dumps(model.model_dump(), allow_nan=False)
    assert Run.restore(run.checkpoint()).champion == run.champion


@pytest.fixture
def broken():
    """A run whose task raised in generation 3."""
    run = Run(plan())
    evaluate = run.task.evaluate
    run.task.evaluate = lambda *given: evaluate(*given) if run.generation < 3 else 1 / 0
    with pytest.raises(ZeroDivisionError):
        run.advance()
    return run


def test_a_task_that_raises_leaves_the_champion_and_history_so_far(broken):
    assert broken.take_history().generations["generation"].tolist() == [1, 2]
    assert broken.champion == finished(max_generations=2).champion


def test_the_result_after_an_error_covers_the_generations_that_were_scored(broken):
    assert (broken.result().generations, broken.result().evaluations) == (2, 300)
    assert broken.seconds > 0
