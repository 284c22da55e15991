"""One variant's runs, summarised with intervals."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel

from neatcore.analysis import intervals
from neatcore.analysis.design import Design, seed_means
from neatcore.analysis.intervals import Estimate, Number, Values
from neatcore.analysis.measures import MEASURES, Measure
from neatcore.result import RunResult

INDEPENDENT = Design()


class Description(BaseModel):
    """One measure, over the runs that have it."""

    count: int = 0
    mean: Estimate = Estimate()
    sd: Number = None
    min: Number = None
    q1: Number = None
    median: Number = None
    q3: Number = None
    max: Number = None


class Summary(BaseModel):
    runs: int
    """Those that finished, solved or not."""
    crashed: int
    """Counted here and nowhere else."""
    solved: int
    success_rate: Estimate
    median_evaluations: Estimate
    """To solve, with unsolved runs ranked last. None where too few runs solved to reach it."""
    evaluations_per_success: Number
    """What a solution costs if a failed run is started again: all evaluations over successes."""
    measures: dict[str, Description]
    """`evaluations_to_solve` covers the solved runs alone; `evaluations` covers all."""


def summarise(runs: Sequence[RunResult], crashed: int = 0, design: Design = INDEPENDENT) -> Summary:
    solved = sum(run.solved for run in runs)
    spent = sum(run.evaluations_to_solve or run.evaluations for run in runs)
    return Summary(
        runs=len(runs),
        crashed=crashed,
        solved=solved,
        success_rate=intervals.proportion(solved, len(runs)),
        median_evaluations=typical(runs, MEASURES["evaluations_to_solve"], design),
        evaluations_per_success=spent / solved if solved else None,
        measures={key: describe(runs, measure, design) for key, measure in MEASURES.items()},
    )


def describe(runs: Sequence[RunResult], measure: Measure, design: Design) -> Description:
    kept, values = measure.known(runs)
    if not kept:
        return Description()
    least, q1, median, q3, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    return Description(
        count=len(kept),
        mean=_mean(kept, values, measure, design),
        sd=intervals.deviation(values),
        min=least,
        q1=q1,
        median=median,
        q3=q3,
        max=most,
    )


def typical(runs: Sequence[RunResult], measure: Measure, design: Design) -> Estimate:
    """The mean or, where runs can rank last without a value, the median."""
    kept, values = measure.ranked(runs, design.traits)
    return (
        intervals.median(values)
        if measure.missing_is_last
        else _mean(kept, values, measure, design)
    )


def _mean(runs: Sequence[RunResult], values: Values, measure: Measure, design: Design) -> Estimate:
    units = seed_means(runs, values) if design.by_seed(runs) else values
    mean = intervals.mean(units, design.overlap(measure.key, runs))
    at_most_one = measure.key == "test_score" and design.traits.supervised
    return mean.within(-math.inf if measure.is_score else 0, 1 if at_most_one else math.inf)
