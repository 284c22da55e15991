"""Which inputs a variant's runs selected, and whether they agree."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from neatcore.analysis import intervals
from neatcore.analysis.intervals import Estimate, Number
from neatcore.result import FeatureMeasures, RunResult

FEATURE_MEASURES = {
    "frequency": "Frequency",
    "thresholded_frequency": "Thresholded frequency",
    "weight_sum": "Sum of absolute weights",
}


class InputReport(BaseModel):
    name: str
    relevant: bool | None
    used: Estimate
    """The share of runs whose champion has a path from this input to an output."""
    means: dict[str, float]
    """Each of FEATURE_MEASURES, over the runs."""
    sds: dict[str, Number]


class FeatureReport(BaseModel):
    runs: int
    inputs: list[InputReport]
    """Most used first."""
    stability: Number
    exact: Estimate | None
    """The share of runs that use the relevant inputs and no other, where those are known."""

    @property
    def uses_everything(self) -> bool:
        return all(each.used.value == 1 for each in self.inputs)


def stability(selected: NDArray[np.bool_]) -> float | None:
    """Nogueira, Sechidis and Brown's index of a (runs, inputs) table of choices.

    It is 1 if all runs choose alike and near 0 if they choose at random. It is undefined for one
    run, and if every run takes all inputs or none.
    """
    share = selected.mean()
    if len(selected) < 2 or share in (0, 1):
        return None
    return float(1 - selected.var(axis=0, ddof=1).mean() / (share * (1 - share)))


def feature_report(runs: Sequence[RunResult]) -> FeatureReport | None:
    """None unless some run measured its inputs."""
    runs = [run for run in runs if run.features]
    if not runs:
        return None
    measured: dict[str, list[FeatureMeasures]] = {}
    for run in runs:
        for feature in run.features:
            measured.setdefault(feature.name, []).append(feature)
    choices = [set(run.inputs_used) for run in runs]
    selected = np.array([[name in choice for name in measured] for choice in choices])
    inputs = [
        _input_report(features, used)
        for features, used in zip(measured.values(), selected.T, strict=True)
    ]
    relevant = {report.name for report in inputs if report.relevant}
    return FeatureReport(
        runs=len(runs),
        inputs=sorted(inputs, key=lambda i: (i.used.value, i.means["weight_sum"]), reverse=True),
        stability=stability(selected),
        exact=intervals.proportion(choices.count(relevant), len(runs)) if relevant else None,
    )


def _input_report(features: list[FeatureMeasures], used: NDArray[np.bool_]) -> InputReport:
    columns = {key: np.array([getattr(f, key) for f in features]) for key in FEATURE_MEASURES}
    return InputReport(
        name=features[0].name,
        relevant=features[0].relevant,
        used=intervals.proportion(int(used.sum()), len(used)),
        means={key: values.mean() for key, values in columns.items()},
        sds={key: intervals.deviation(values) for key, values in columns.items()},
    )
