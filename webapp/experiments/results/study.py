"""The variants of one or more experiments with their finished runs, ready for analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any

from django.db.models import Count, QuerySet
from django.utils.text import Truncator

from neatcore.analysis import (
    MEASURES,
    Comparison,
    Design,
    Summary,
    compare,
    main_measure,
    summarise,
)
from neatcore.analysis.reproductions import Sample
from webapp.experiments.models import Experiment, Run, Status, Variant

# Enough for every summary and test. The JSON columns cost far more, and are read on demand.
_FIGURES = ["id", "variant_id", "seed", "fold", "solved", *MEASURES]


@dataclass
class Arm(Sample):
    """A variant, whose `runs` are the fields of `RunResult` that have been read."""

    variant: Variant
    design: Design
    crashed: int

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.runs, self.crashed, self.design)


class Study:
    """Three queries, however many variants and runs there are."""

    def __init__(self, experiments: Sequence[Experiment]) -> None:
        self.experiments = experiments
        variants: dict[int, list[Variant]] = {experiment.pk: [] for experiment in experiments}
        for variant in Variant.objects.filter(experiment__in=experiments):
            variants[variant.experiment_id].append(variant)
        runs: dict[int, list[Any]] = {v.pk: [] for group in variants.values() for v in group}
        self._runs = {
            row["id"]: SimpleNamespace(**row) for row in self._finished().values(*_FIGURES)
        }
        for run in self._runs.values():
            runs[run.variant_id].append(run)
        failed = Run.objects.filter(experiment__in=experiments, status=Status.FAILED)
        crashed = dict(failed.order_by().values_list("variant").annotate(n=Count("*")))

        self.arms: list[Arm] = []
        for experiment in experiments:
            group = variants[experiment.pk]
            design = _design(experiment, group[0])
            self.arms += [
                Arm(
                    name=self._name(experiment, variant, alone=len(group) == 1),
                    values={"method": variant.method, **variant.settings, **variant.options},
                    runs=runs[variant.pk],
                    variant=variant,
                    design=design,
                    crashed=crashed.get(variant.pk, 0),
                )
                for variant in group
            ]
        self.design = self.arms[0].design

    def read(self, arms: Sequence[Arm], *columns: str) -> None:
        """Add more of `RunResult`'s fields to the runs of `arms`, in one query."""
        rows = self._finished().filter(variant__in=[arm.variant for arm in arms])
        for arm in arms:
            for run in arm.runs:  # In case its experiment is being deleted at this moment.
                vars(run).update({column: [] for column in columns})
        for row in rows.values("id", *columns):
            if "features" in row:
                row["features"] = [SimpleNamespace(**feature) for feature in row["features"]]
            if row["id"] in self._runs:
                vars(self._runs[row["id"]]).update(row)

    @property
    def runs(self) -> list[Any]:
        return list(self._runs.values())

    @property
    def comparable(self) -> bool:
        """Whether all face the same problem, so that a test between them means something."""
        return len({(e.task, e.dataset_id, e.spec.folds) for e in self.experiments}) == 1

    @cached_property
    def main_measure(self) -> str:
        return main_measure(self.runs, self.design.traits)

    @cached_property
    def is_scored(self) -> bool:
        """Whether the runs have, or will have, a test score."""
        expected = any(arm.design.traits.supervised or arm.design.traits.noisy for arm in self.arms)
        return expected or any(run.test_score is not None for run in self.runs)

    @property
    def is_solvable(self) -> bool:
        return any(arm.design.traits.solvable for arm in self.arms)

    def compare(self, baseline: Arm, measure: str) -> list[Comparison]:
        if not self.comparable:
            return []
        variants = {arm.name: arm.runs for arm in self.arms}
        return compare(variants, baseline.name, measure, self.design)

    def _finished(self) -> QuerySet[Run]:
        return Run.objects.filter(experiment__in=self.experiments, status=Status.FINISHED)

    def _name(self, experiment: Experiment, variant: Variant, alone: bool) -> str:
        if len(self.experiments) == 1:
            return variant.name
        # Experiments may share a name, but not a number.
        title = f"#{experiment.pk} {Truncator(experiment.name).chars(40)}"
        return title if alone else f"{title}, {variant.name}"


def _design(experiment: Experiment, variant: Variant) -> Design:
    folds = experiment.spec.folds
    try:
        return Design.for_task(experiment.task, variant.options, folds)
    except ValueError:  # The task's package has gone or changed. Its results are still good.
        return Design(folds=folds)
