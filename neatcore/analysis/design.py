"""How an experiment's runs relate to each other, which decides the intervals and tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from neatcore.analysis.intervals import Values
from neatcore.result import RunResult
from neatcore.spec import Spec
from neatcore.tasks import find_task
from neatcore.traits import Traits


@dataclass(frozen=True)
class Design:
    traits: Traits = field(default_factory=Traits)
    folds: int | None = None
    fresh_data: bool = False
    """Each seed draws a table of its own."""

    @classmethod
    def of(cls, spec: Spec) -> Self:
        return cls.for_task(spec.task, spec.resolve()[0].options, spec.folds)

    @classmethod
    def for_task(cls, name: str, options: Mapping[str, Any], folds: int | None) -> Self:
        task = find_task(name)
        traits = task.declare(task.Options(**options))
        return cls(traits, folds, task.fresh_data)

    def by_seed(self, runs: Sequence[RunResult]) -> bool:
        """Whether the independent unit is the seed: its folds share a table, and seeds do not."""
        return bool(self.folds) and self.fresh_data and len({run.seed for run in runs}) > 1

    def overlap(self, measure: str, runs: Sequence[RunResult]) -> float:
        """Test rows per training row if `measure` scores the folds of one table, or else 0."""
        if measure != "test_score" or not self.folds or self.by_seed(runs):
            return 0.0
        return 1 / (self.folds - 1)


def seed_means(runs: Sequence[RunResult], values: Values) -> Values:
    """Average `values`, one for each run, over the folds of each seed."""
    _, seeds = np.unique([run.seed for run in runs], return_inverse=True)
    return np.bincount(seeds, values) / np.bincount(seeds)
