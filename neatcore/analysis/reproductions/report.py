"""Each published figure beside the same statistic of our runs."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel

from neatcore.analysis import intervals
from neatcore.analysis.features import FEATURE_MEASURES
from neatcore.analysis.intervals import Estimate, Number, Values
from neatcore.analysis.reproductions.definition import Published, Reproduction, Where
from neatcore.analysis.reproductions.samples import Sample, find
from neatcore.methods import METHODS
from neatcore.result import RunResult

# With fewer values, an interval is so wide that it agrees with almost anything.
FEWEST_FOR_A_VERDICT = 5


def _share(flags: Values) -> Estimate:
    return intervals.proportion(int(flags.sum()), len(flags))


def _mean(values: Values) -> Estimate:
    return intervals.mean(values).within(0, np.inf)


def _most(values: Values) -> Estimate:
    return Estimate(value=max(values, default=None))


def _solved(read: Callable[[RunResult], Any]) -> Callable[[Sample], Values]:
    """Paper 1 averages over the runs that found a solution."""
    return lambda sample: np.array([read(run) for run in sample.runs if run.solved], dtype=float)


class Statistic(NamedTuple):
    title: str
    values: Callable[[Sample], Values]
    estimate: Callable[[Values], Estimate] = _mean


STATISTICS = {
    "evaluations_to_solve": Statistic(
        "Mean evaluations, solved runs", _solved(lambda run: run.evaluations_to_solve)
    ),
    "generations_to_solve": Statistic(
        "Mean generations, solved runs", _solved(lambda run: run.generations)
    ),
    "most_evaluations": Statistic(
        "Most evaluations, solved runs", _solved(lambda run: run.evaluations_to_solve), _most
    ),
    "hidden_nodes": Statistic("Mean hidden nodes", _solved(lambda run: run.hidden_nodes)),
    "most_hidden_nodes": Statistic(
        "Most hidden nodes", _solved(lambda run: run.hidden_nodes), _most
    ),
    "one_hidden_node": Statistic(
        "Solutions with one hidden node", _solved(lambda run: run.hidden_nodes == 1), _share
    ),
    "links": Statistic("Mean enabled links", _solved(lambda run: run.links)),
    "generalisation": Statistic(
        "Mean generalisation, of 625", _solved(lambda run: run.details["generalisation"])
    ),
    "failure_rate": Statistic(
        "Failure rate", lambda sample: np.array([not run.solved for run in sample.runs]), _share
    ),
    "accuracy": Statistic(
        "Mean test accuracy",
        lambda sample: sample.per_seed("accuracy"),
        lambda values: intervals.mean(values).within(0, 1),
    ),
    "generations": Statistic("Mean generations", lambda sample: sample.per_seed("generations")),
}


class Row(BaseModel):
    variant: str
    statistic: str
    title: str
    share: bool
    """The values are shares of the runs, best shown as percentages."""
    published: float
    published_sd: Number = None
    ours: Estimate = Estimate()
    our_sd: Number = None
    count: int = 0
    """The runs behind ours, or the repeats where runs are cross-validated."""
    verdict: str = ""
    """`agrees` (our interval holds the published value), `ours higher`, `ours lower`, `too few`."""


def published_beside_ours(reproduction: Reproduction, samples: Sequence[Sample] = ()) -> list[Row]:
    """Without samples, our side of each row stays empty."""
    return [
        _row(figure, find(samples, figure.where) if samples else Sample("", {}, []))
        for figure in reproduction.published
    ]


def other_methods(reproduction: Reproduction) -> list[Row]:
    """Rows with a published figure alone."""
    return [_published_row(*other) for other in reproduction.others]


_PARTS = {"inputs": "2 of {}", "initial_hidden_nodes": "{} hidden", "samples": "{} samples"}


def _label(where: Where) -> str:
    parts = [_PARTS[key].format(value) for key, value in where.items() if key != "method"]
    return ", ".join([METHODS[where["method"]].title, *parts])


def _published_row(variant: str, key: str, value: float) -> Row:
    title, _, estimate = STATISTICS[key]
    return Row(
        variant=variant, statistic=key, title=title, share=estimate is _share, published=value
    )


def _row(figure: Published, sample: Sample) -> Row:
    statistic = STATISTICS[figure.statistic]
    values = statistic.values(sample)
    row = _published_row(_label(figure.where), figure.statistic, figure.value)
    row.ours, row.count = statistic.estimate(values), len(values)
    if figure.sd is not None:
        row.published_sd, row.our_sd = figure.sd, intervals.deviation(values)
    if 0 < row.count < FEWEST_FOR_A_VERDICT:
        row.verdict = "too few"
    elif row.ours.low is not None and row.ours.high is not None:
        above, below = row.ours.low > figure.value, row.ours.high < figure.value
        row.verdict = "ours higher" if above else "ours lower" if below else "agrees"
    return row


DRAWN = [
    "accuracy",
    "generations",
    *(f"{key}_{inputs}" for key in FEATURE_MEASURES for inputs in ("relevant", "irrelevant")),
]


class Point(BaseModel):
    """One variant in paper 2's figures: each quantity's mean and deviation over the repeats."""

    method: str
    inputs: int
    x: int
    means: dict[str, float]
    sds: dict[str, Number]


def figure_points(reproduction: Reproduction, samples: Sequence[Sample]) -> list[Point]:
    return [
        Point(
            method=sample.values["method"],
            inputs=sample.values["inputs"],
            x=sample.values[reproduction.axis],
            means={key: sample.per_seed(key).mean() for key in DRAWN},
            sds={key: intervals.deviation(sample.per_seed(key)) for key in DRAWN},
        )
        for sample in samples
        if reproduction.axis and sample.runs
    ]
