"""Point estimates with their 95% intervals.

Only `scipy.special` is used here: `scipy.stats` would add most of a second to `neatlab run`.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel
from scipy import special

Values = NDArray[np.float64]

ALPHA = 0.05


def _finite_or_none(number: float | None) -> float | None:
    return number if number is not None and math.isfinite(number) else None


# None stands for "undefined" or "not reached", which keeps the JSON strict.
Number = Annotated[float | None, AfterValidator(_finite_or_none)]


class Estimate(BaseModel, frozen=True):
    """A statistic and its 95% interval. A part that the sample cannot give is None."""

    value: Number = None
    low: Number = None
    high: Number = None

    def within(self, least: float, most: float) -> Estimate:
        """Cut the interval to the values that are possible."""
        if self.low is None or self.high is None:
            return self
        return Estimate(value=self.value, low=max(self.low, least), high=min(self.high, most))


def proportion(successes: int, trials: int) -> Estimate:
    """Wilson's score interval, which keeps its width when all trials or none succeed."""
    if trials == 0:
        return Estimate()
    z = special.ndtri(1 - ALPHA / 2)
    centre = successes + z**2 / 2
    spread = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4)
    return Estimate(
        value=successes / trials,
        low=0.0 if successes == 0 else (centre - spread) / (trials + z**2),
        high=1.0 if successes == trials else (centre + spread) / (trials + z**2),
    )


def deviation(values: Values) -> float | None:
    """The sample standard deviation, which needs two values."""
    return float(values.std(ddof=1)) if len(values) > 1 else None


def standard_error(values: Values, overlap: float = 0.0) -> float:
    """The standard error of a mean of two or more values.

    `overlap` is test rows per training row when the values are scores on resamples of one
    table: Nadeau and Bengio's correction for training sets that share rows.
    """
    return math.sqrt((1 / len(values) + overlap) * values.var(ddof=1))


def mean(values: Values, overlap: float = 0.0) -> Estimate:
    """The mean with Student's t interval."""
    if len(values) < 2:
        return Estimate(value=values[0] if len(values) else None)
    centre = values.mean()
    spread = special.stdtrit(len(values) - 1, 1 - ALPHA / 2) * standard_error(values, overlap)
    return Estimate(value=centre, low=centre - spread, high=centre + spread)


def median(values: Values) -> Estimate:
    """The median with the order-statistic interval, which needs six values and assumes no shape.

    Infinite values keep their rank, so unsolved runs can take part.
    """
    count = len(values)
    if count == 0:
        return Estimate()
    ordered = np.sort(values)
    centre = np.median(ordered)
    rank = int(np.searchsorted(special.bdtr(np.arange(count), count, 0.5), ALPHA / 2, "right"))
    if rank == 0:
        return Estimate(value=centre)
    return Estimate(value=centre, low=ordered[rank - 1], high=ordered[-rank])
