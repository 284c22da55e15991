import numpy as np
import pytest

from neatcore import Traits
from neatcore.analysis import Design, compare, main_measure

TABLE = Traits(supervised=True)
COST = "evaluations_to_solve"


def test_independent_seeds_get_mann_whitney_with_holms_correction(result):
    variants = {
        "base": [result(cost) for cost in (50, 60, 70, 80, 90)],
        "fast": [result(cost) for cost in (10, 20, 30, 40, 45)],
        "same": [result(cost) for cost in (51, 61, 69, 79, 89)],
    }
    fast, same = compare(variants, "base", COST, Design())
    assert (fast.test, fast.effect, fast.better) == ("Mann–Whitney", 1, True)
    assert (fast.p, fast.p_holm) == pytest.approx((2 / 252, 4 / 252))
    assert fast.sentence == (
        "“fast” does better than “base” on evaluations to solve, "
        "winning 100% of all pairings of their runs (p = 0.016)."
    )
    assert not same.significant
    assert "does not prove them equal" in same.sentence


def test_failing_often_is_worse_however_cheap_the_successes_and_the_failures(result):
    variants = {
        "steady": [result(500 + extra) for extra in range(20)],
        "lucky": [result(10), result(11), *[result(evaluations=50)] * 18],
    }
    (lucky,) = compare(variants, "steady", COST, Design())
    assert (lucky.effect, lucky.better, lucky.significant) == (0.1, False, True)
    assert "does worse" in lucky.sentence


@pytest.mark.parametrize("minimise", [False, True])
def test_fitness_follows_the_tasks_direction_and_a_missing_one_ranks_last(result, minimise):
    variants = {
        "base": [result(fitness=fitness) for fitness in (1, 2, 3)],
        "high": [result(fitness=fitness) for fitness in (4, 5, 6)],
        "broken": [result(fitness=None)] * 3,
    }
    high, broken = compare(variants, "base", "fitness", Design(Traits(minimise=minimise)))
    assert (high.better, broken.better) == (not minimise, False)
    assert "add seeds" in high.sentence


def test_folds_of_one_table_are_paired_for_the_corrected_t_test(result):
    base = [result(fold=fold, test_score=0.5 + 0.1 * fold) for fold in range(5)]
    new = [result(fold=fold, test_score=0.51 + 0.11 * fold) for fold in reversed(range(5))]
    unpaired = result(seed=2, fold=0, test_score=0.0)
    variants = {"base": base, "new": [*new, unpaired]}
    (found,) = compare(variants, "base", "test_score", Design(TABLE, folds=5))
    assert (found.test, found.counts) == ("Corrected resampled t", (5, 5))
    assert (found.statistic, found.difference.value) == pytest.approx((np.sqrt(8), 0.03))
    assert "better than “base” on test score, by 0.03 on average (p = 0.047)" in found.sentence


@pytest.mark.parametrize("measure", ["test_score", COST])
def test_folds_of_fresh_tables_count_once_for_each_seed(result, measure):
    def runs(solved_folds):
        return [
            result(100 if fold < solved_folds else None, seed=seed, test_score=solved_folds / 10)
            for seed in range(4)
            for fold in range(10)
        ]

    design = Design(TABLE, folds=10, fresh_data=True)
    (found,) = compare({"base": runs(1), "new": runs(3)}, "base", measure, design)
    assert (found.test, found.unit, found.counts) == ("Mann–Whitney", "seed", (4, 4))
    assert found.effect == 1


def test_a_variant_without_runs_is_not_tested_and_does_not_weigh_on_the_others(result):
    runs = [result(cost) for cost in (1, 2, 3)]
    empty, other = compare({"base": runs, "empty": [], "other": runs}, "base", COST, Design())
    assert (empty.p, other.p_holm) == (None, other.p)
    assert empty.sentence.startswith("Too few finished runs")


def test_the_main_measure_is_one_that_the_runs_have(result):
    assert main_measure([result(10, test_score=500)], Traits()) == COST
    assert main_measure([result(10, test_score=0.9)], TABLE) == "test_score"
    assert main_measure([result()], Traits()) == "fitness"
