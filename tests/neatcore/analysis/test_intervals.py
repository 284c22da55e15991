import numpy as np
import pytest
from scipy import stats

from neatcore.analysis import intervals
from neatcore.analysis.intervals import Estimate


def parts(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize(("successes", "trials"), [(81, 263), (0, 20), (1, 29), (30, 30)])
def test_a_proportion_has_wilsons_interval(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert parts(intervals.proportion(successes, trials)) == pytest.approx(
        (successes / trials, expected.low, expected.high)
    )


def test_a_mean_has_students_interval():
    # Mean 5, standard error sqrt(32 / 7 / 8) = 0.7559, and t with 7 degrees of freedom is 2.3646.
    estimate = intervals.mean(np.array([2.0, 4, 4, 4, 5, 5, 7, 9]))
    assert parts(estimate) == pytest.approx((5, 3.2125, 6.7875), abs=1e-4)


def test_overlapping_training_sets_widen_the_interval():
    scores = np.linspace(0.8, 0.9, 100)
    plain, corrected = intervals.mean(scores), intervals.mean(scores, overlap=1 / 9)
    widening = (corrected.high - corrected.low) / (plain.high - plain.low)
    assert widening == pytest.approx(np.sqrt(1 + 100 / 9))


@pytest.mark.parametrize("count", [6, 10, 30, 101])
def test_a_median_has_the_order_statistic_interval(count):
    values = np.random.default_rng(count).exponential(size=count)
    expected = stats.quantile_test(values).confidence_interval()
    assert parts(intervals.median(values)) == (np.median(values), expected.low, expected.high)


def test_a_median_ranks_infinity_last():
    assert parts(intervals.median(np.array([np.inf, 1, 2, 3, 4, 5, np.inf]))) == (4, 1, None)
    assert intervals.median(np.array([1, np.inf, np.inf])).value is None


def test_small_samples_give_no_interval():
    assert intervals.mean(np.array([3.0])) == Estimate(value=3)
    assert intervals.median(np.arange(5.0)) == Estimate(value=2)
    assert intervals.mean(np.array([])) == intervals.proportion(0, 0) == Estimate()
