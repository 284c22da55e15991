"""The figures of a run that can be summarised, compared and plotted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neatcore.analysis.intervals import Values
from neatcore.result import RunResult
from neatcore.traits import Traits


@dataclass(frozen=True)
class Measure:
    key: str
    """The field of `RunResult`."""
    title: str
    help: str
    is_score: bool = False
    """Scores follow the task's direction. The rest are costs: never negative, and best low."""
    missing_is_last: bool = False
    """A run without a value did worse than every run with one."""

    def lower_is_better(self, traits: Traits) -> bool:
        return traits.minimise if self.is_score else True

    def known(self, runs: Sequence[RunResult]) -> tuple[list[RunResult], Values]:
        """The runs that have a value, and those values."""
        kept = [run for run in runs if getattr(run, self.key) is not None]
        return kept, np.array([getattr(run, self.key) for run in kept], dtype=float)

    def ranked(self, runs: Sequence[RunResult], traits: Traits) -> tuple[list[RunResult], Values]:
        """As `known`, but a run that ranks last stays in, with an infinite value."""
        if not self.missing_is_last:
            return self.known(runs)
        values = np.array([getattr(run, self.key) for run in runs], dtype=float)
        values[np.isnan(values)] = math.inf if self.lower_is_better(traits) else -math.inf
        return list(runs), values


MEASURES = {
    measure.key: measure
    for measure in (
        Measure(
            "evaluations_to_solve",
            "Evaluations to solve",
            "Networks scored until one passed the task's success test. Unsolved runs rank last.",
            missing_is_last=True,
        ),
        Measure(
            "test_score",
            "Test score",
            "The champion's score on rows or episodes that evolution never saw.",
            is_score=True,
        ),
        Measure(
            "fitness", "Fitness", "The champion's fitness.", is_score=True, missing_is_last=True
        ),
        Measure("links", "Links", "Enabled links in the champion."),
        Measure("hidden_nodes", "Hidden nodes", "Hidden nodes in the champion."),
        Measure("evaluations", "Evaluations spent", "Networks scored, whether solved or not."),
        Measure("generations", "Generations run", "Generations, whether solved or not."),
        Measure("seconds", "Seconds", "Time spent evolving, whether solved or not."),
    )
}


def main_measure(runs: Sequence[RunResult], traits: Traits) -> str:
    """The measure that best tells these runs apart, for when the user names none."""
    scored = any(run.test_score is not None for run in runs)
    if any(run.solved for run in runs) and not (scored and traits.supervised):
        return "evaluations_to_solve"
    return "test_score" if scored else "fitness"
