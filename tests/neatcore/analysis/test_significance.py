import numpy as np
import pytest

from neatcore.analysis.significance import corrected_t_test, holm, mann_whitney


def test_mann_whitney_agrees_with_a_count_by_hand():
    # 17 of the 20 pairs favour the first sample. Of the 126 ways to rank the nine values,
    # 1 + 1 + 2 + 3 give U = 20, 19, 18, 17, and as many lie in the other tail.
    result = mann_whitney(np.array([19.0, 22, 16, 29, 24]), np.array([20.0, 11, 17, 12]))
    assert result == pytest.approx((17, 14 / 126, 17 / 20))


def test_mann_whitney_ties_infinite_values_in_last_place():
    first, second = np.array([1.0, 2, 3, 5, np.inf]), np.array([4.0, np.inf, np.inf, np.inf])
    # U = 2 + 3 / 2. Four tied values leave a variance of 20 / 12 * (10 - 60 / 72) = 15.278,
    # so z = (10 - 3.5 - 0.5) / 3.909 = 1.535.
    assert mann_whitney(first, second) == pytest.approx((3.5, 0.1248, 0.175), abs=1e-4)


def test_identical_samples_do_not_differ():
    assert mann_whitney(np.full(9, np.inf), np.full(9, np.inf))[1:] == (1, 0.5)
    assert corrected_t_test(np.zeros(10), 1 / 9) == (0, 1, 0)


def test_the_corrected_t_test_agrees_with_a_calculation_by_hand():
    # Five folds: mean 0.03, variance 0.00025, t = 0.03 / sqrt((1/5 + 1/4) * 0.00025) = sqrt(8).
    # With 4 degrees of freedom p = 1 - x (3 - x²) / 2, where x = t / sqrt(4 + t²).
    x = np.sqrt(8 / 12)
    result = corrected_t_test(np.array([0.01, 0.02, 0.03, 0.04, 0.05]), overlap=1 / 4)
    assert result == pytest.approx((np.sqrt(8), 1 - x * (3 - x**2) / 2, 0.03 / np.sqrt(0.00025)))


def test_two_equal_differences_are_not_proof():
    assert corrected_t_test(np.array([0.96 - 0.94, 0.92 - 0.90]), overlap=1).p == 0.5


def test_holm_scales_by_rank_and_never_reorders():
    # Sorted, 0.005, 0.01, 0.03, 0.04 are scaled by 4, 3, 2, 1; the last is raised to 0.06.
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.7, 0.9]) == [1, 1]
    assert holm([]) == []
