"""Progress against evaluations, over many runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatcore.analysis.intervals import Values
from neatcore.result import RunResult

POINTS = 120


class Band(NamedTuple):
    evaluations: Values
    q1: Values
    median: Values
    q3: Values


def best_so_far(run: RunResult, budgets: Values) -> Values:
    """The run's best fitness within each budget: NaN before its first, its last once it stops."""
    evaluations, fitness = np.array([(0, np.nan), *run.improvements]).T
    return fitness[np.searchsorted(evaluations, budgets, side="right") - 1]


def fitness_band(runs: Sequence[RunResult], until: int) -> Band | None:
    """The median and quartiles of the best fitness so far, up to a budget of `until`.

    It starts where every run has a fitness, so that each point describes the same runs.
    """
    runs = [run for run in runs if run.improvements]
    if not runs:
        return None
    start = max(run.improvements[0][0] for run in runs)
    end = max(start, until)
    # Fine steps on a linear and on a logarithmic axis alike.
    budgets = np.union1d(
        np.linspace(start, end, POINTS).round(), np.geomspace(start, end, POINTS).round()
    )
    curves = [best_so_far(run, budgets) for run in runs]
    return Band(budgets, *np.quantile(curves, [0.25, 0.5, 0.75], axis=0))


def share_solved(runs: Sequence[RunResult], until: int) -> tuple[Values, Values]:
    """The corners of a staircase: budgets, and the share of all runs solved within each."""
    costs = np.sort([run.evaluations_to_solve for run in runs if run.evaluations_to_solve])
    budgets = np.union1d(costs, [0, until])
    return budgets, np.searchsorted(costs, budgets, side="right") / len(runs)
