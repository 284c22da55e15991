"""Two-sided tests of a difference between two samples, and Holm's correction."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from neatcore.analysis.intervals import ALPHA, Values, standard_error


class Significance(NamedTuple):
    statistic: float
    p: float
    effect: float


def mann_whitney(first: Values, second: Values) -> Significance:
    """The Mann–Whitney U test, also called the Wilcoxon rank-sum test.

    The effect is Vargha and Delaney's A: the chance that a value drawn from `first` exceeds one
    drawn from `second`, a tie counting half.
    """
    from scipy.stats import mannwhitneyu

    pairs = len(first) * len(second)
    if (first == first[0]).all() and (second == first[0]).all():
        return Significance(pairs / 2, 1.0, 0.5)
    statistic, p = mannwhitneyu(first, second)
    return Significance(float(statistic), float(p), float(statistic) / pairs)


def could_differ(first: int, second: int) -> bool:
    """Whether Mann–Whitney's test can find anything at all in samples of these sizes."""
    return 2 / math.comb(first + second, first) < ALPHA


def corrected_t_test(differences: Values, overlap: float) -> Significance:
    """The corrected resampled t-test on two or more paired differences.

    `overlap` is test rows per training row, 1 / (k - 1) for k folds. The effect is Cohen's d of
    the differences: their mean in units of their standard deviation.
    """
    centre = float(differences.mean())
    if not differences.any():
        return Significance(0.0, 1.0, 0.0)
    if np.allclose(differences, centre, rtol=1e-9, atol=0):
        # Accuracies come in steps, so a few can be equal by luck, and t would call that certain.
        # This is the sign test's p.
        endless = math.copysign(math.inf, centre)
        return Significance(endless, 0.5 ** (len(differences) - 1), endless)
    t = centre / standard_error(differences, overlap)
    p = 2 * special.stdtr(len(differences) - 1, -abs(t))
    return Significance(t, float(p), centre / float(differences.std(ddof=1)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment, in the order given."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, dtype=float)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return adjusted.tolist()
