import json
import subprocess
import sys

import numpy as np
import pytest

from neatcore import Traits
from neatcore.analysis import Design, Estimate, format_estimate, format_number, summarise

TABLE = Traits(supervised=True)


def test_unsolved_runs_stay_in_and_crashed_runs_are_counted_apart(result):
    summary = summarise([result(100), result(200), result(600), result(), result()], crashed=3)
    assert (summary.runs, summary.solved, summary.crashed) == (5, 3, 3)
    assert summary.success_rate.value == 0.6
    assert summary.median_evaluations.value == 600
    assert summary.evaluations_per_success == 2900 / 3
    assert summary.measures["evaluations_to_solve"].mean.value == 300
    assert summary.measures["evaluations"].mean.value == 580


def test_a_run_that_goes_on_after_solving_costs_what_it_took_to_solve(result):
    summary = summarise([result(100, evaluations=5000)])
    assert summary.median_evaluations.value == summary.evaluations_per_success == 100


@pytest.mark.parametrize("count", [0, 1, 10])
def test_a_summary_with_nothing_solved_is_strict_json(result, count):
    summary = summarise([result(fitness=None)] * count).model_dump()
    assert summary["median_evaluations"]["value"] is None
    assert json.loads(json.dumps(summary, allow_nan=False))["solved"] == 0


def test_the_interval_of_a_test_score_follows_the_design(result):
    runs = [
        result(seed=seed, fold=fold, test_score=0.7 + 0.01 * seed + 0.02 * fold)
        for seed in range(4)
        for fold in range(5)
    ]

    def half_width(design):
        mean = summarise(runs, design=design).measures["test_score"].mean
        return mean.high - mean.value

    variance = np.var([run.test_score for run in runs], ddof=1)
    one_table = 2.0930 * np.sqrt((1 / 20 + 1 / 4) * variance)
    four_tables = 3.1824 * np.std([0, 0.01, 0.02, 0.03], ddof=1) / 2
    assert half_width(Design(TABLE, folds=5)) == pytest.approx(one_table, rel=1e-4)
    assert half_width(Design(TABLE, 5, fresh_data=True)) == pytest.approx(four_tables, rel=1e-4)


def test_intervals_hold_no_impossible_values(result):
    runs = [result(test_score=1.0, hidden_nodes=0), result(test_score=0.9, hidden_nodes=3)]
    measures = summarise(runs, design=Design(TABLE)).measures
    assert measures["test_score"].mean.high == 1
    assert measures["hidden_nodes"].mean.low == 0


def test_summaries_do_without_the_slow_import_of_scipy_stats():
    code = (
        "import sys, neatcore.analysis as a; a.summarise([]); print('scipy.stats' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_numbers_read_well():
    assert format_estimate(Estimate(value=4755.4, low=0.12345, high=68.084)) == (
        "4,755 (0.123 to 68.08)"
    )
    assert format_estimate(Estimate(low=900)) == "– (900 or more)"
    assert format_number(0.99996) == "0.9999"
    assert [format_number(x, share=True) for x in (1, 0.999, 0.5)] == ["100%", "99.90%", "50%"]
