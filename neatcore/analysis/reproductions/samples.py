"""A variant's runs, reduced to the quantities that the papers test and draw."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from neatcore.analysis.design import seed_means
from neatcore.analysis.features import FEATURE_MEASURES
from neatcore.analysis.intervals import Values
from neatcore.analysis.reproductions.definition import Where
from neatcore.result import RunResult
from neatcore.spec import ResolvedVariant


def _over_inputs(measure: str, relevant: bool, run: RunResult) -> float:
    return fmean([getattr(each, measure) for each in run.features if each.relevant is relevant])


def _gap(measure: str, run: RunResult) -> float:
    return _over_inputs(measure, True, run) - _over_inputs(measure, False, run)


QUANTITIES: dict[str, Callable[[RunResult], float | None]] = {
    "cost": lambda run: run.evaluations_to_solve or math.inf,
    "accuracy": lambda run: run.test_score,
    "generations": lambda run: run.generations,
    **{f"{key}_relevant": partial(_over_inputs, key, True) for key in FEATURE_MEASURES},
    **{f"{key}_irrelevant": partial(_over_inputs, key, False) for key in FEATURE_MEASURES},
    **{f"{key}_gap": partial(_gap, key) for key in FEATURE_MEASURES},
}


@dataclass
class Sample:
    """The finished runs of one variant."""

    name: str
    values: Mapping[str, Any]
    """Its `method`, settings and task options."""
    runs: list[RunResult]
    _per_seed: dict[str, Values] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, variant: ResolvedVariant) -> Sample:
        """As yet without runs."""
        values = {"method": variant.method, **dict(variant.settings), **variant.options}
        return Sample(variant.name, values, [])

    def per_seed(self, quantity: str) -> Values:
        """One value for each seed. Folds share their data, so a seed's are averaged."""
        if quantity not in self._per_seed:
            values = np.array([QUANTITIES[quantity](run) for run in self.runs], dtype=float)
            self._per_seed[quantity] = seed_means(self.runs, values) if self.runs else values
        return self._per_seed[quantity]


def find(samples: Sequence[Sample], where: Where) -> Sample:
    return next(s for s in samples if all(s.values[key] == value for key, value in where.items()))
