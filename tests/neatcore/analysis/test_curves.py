import numpy as np

from neatcore.analysis.curves import fitness_band, share_solved


def test_a_stopped_run_carries_its_last_best_forward(result):
    runs = [
        result(20, improvements=[(10, 1.0), (20, 9.0)]),
        result(improvements=[(10, 2.0), (500, 3.0)]),
        result(improvements=[(15, 0.0), (900, 5.0)]),
        result(improvements=[]),
    ]
    band = fitness_band(runs, until=1000)
    assert (band.evaluations[0], band.evaluations[-1]) == (15, 1000)
    budgets = band.evaluations
    expected = np.select([budgets < 20, budgets < 500, budgets < 900], [1, 2, 3], 5)
    np.testing.assert_array_equal(band.median, expected)
    assert (band.q1[-1], band.q3[-1]) == (4, 7)


def test_runs_without_a_fitness_have_no_band(result):
    assert fitness_band([result(improvements=[])], until=100) is None


def test_the_share_solved_is_of_all_runs(result):
    budgets, shares = share_solved([result(30), result(10), result(30), result()], until=1000)
    assert budgets.tolist() == [0, 10, 30, 1000]
    assert shares.tolist() == [0, 0.25, 0.75, 0.75]
