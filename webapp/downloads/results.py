"""A stored experiment in the form that `neatcore.reporting` writes out, a few rows at a time."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from neatcore import GENERATION, Champion, Outcome, ResolvedVariant
from neatcore.reporting.findings import Findings
from neatcore.reporting.spreadsheet import records_csv
from neatcore.reporting.tables import history_header
from webapp.experiments import models
from webapp.experiments.packing import unpack_species
from webapp.experiments.results.study import Study

# That of `Spec.plans`, so that a run has the same number here as in a rerun.
_RUN_ORDER = ("variant_id", "seed", "fold")
# One generation can hold thousands of species, and one run thousands of inputs.
_ROWS_PER_FETCH = 100


class StoredResults:
    """Iterating gives each run's `Outcome`, read afresh from the database."""

    def __init__(
        self, experiment: models.Experiment, baseline: str | None = None, measure: str | None = None
    ) -> None:
        self.experiment, self.baseline, self.measure = experiment, baseline, measure
        self.spec = experiment.spec.model_copy(update={"name": experiment.name})
        self._variants = {variant.pk: variant for variant in experiment.variants.all()}
        self._runs = experiment.runs.order_by(*_RUN_ORDER)
        # Fixed now, since seeds may be added while a download is under way.
        self._labels = {
            pk: (index, self._variants[variant].name, seed, fold)
            for index, (pk, variant, seed, fold) in enumerate(
                self._runs.values_list("pk", *_RUN_ORDER)
            )
        }
        self._runs = self._runs.filter(pk__lte=max(self._labels, default=0))

    @cached_property
    def variants(self) -> list[ResolvedVariant]:
        return [
            ResolvedVariant.model_validate(variant, from_attributes=True)
            for variant in self._variants.values()
        ]

    @cached_property
    def findings(self) -> Findings:
        design = Study([self.experiment]).design
        return Findings(design, self.variants, self, self.baseline, self.measure)

    def __iter__(self) -> Iterator[Outcome]:
        for run in self._runs.iterator(_ROWS_PER_FETCH):
            run.variant = self._variants[run.variant_id]
            result = run.result() if run.status == models.Status.FINISHED else None
            yield Outcome(self._labels[run.pk][0], run.plan(), run.status, result, run.error)

    def champions(self) -> Iterator[tuple[int, Champion]]:
        """The latest champion of each run that has one, with the run's number."""
        return ((self._labels[pk][0], champion) for pk, champion in latest_champions(self._runs))

    def history_csv(self, table: str, run: models.Run | None = None) -> Iterator[str]:
        """`generations` or `species`, of one run or of all."""
        columns, to_records = _HISTORY[table]
        runs = self._runs.filter(pk=run.pk) if run else self._runs
        rows = (
            models.Generation.objects.filter(run__in=runs)
            .order_by(*(f"run__{name}" for name in _RUN_ORDER), "generation")
            .values_list("run_id", *columns)
        )
        yield history_header(table)
        for pk, of_run in groupby(rows.iterator(_ROWS_PER_FETCH), itemgetter(0)):
            while chunk := [row[1:] for row in islice(of_run, _ROWS_PER_FETCH)]:
                yield from records_csv(self._labels[pk], to_records(chunk))


def latest_champions(runs: QuerySet[models.Run]) -> Iterator[tuple[int, Champion]]:
    """By run id, in one query."""
    latest = models.Champion.objects.filter(run=OuterRef("pk")).order_by("-generation")
    rows = runs.values_list("pk", Subquery(latest.values("json")[:1]))
    for pk, text in rows.iterator(_ROWS_PER_FETCH):
        if text:
            yield pk, Champion.model_validate_json(text)


def _generation_records(rows: list[tuple]) -> np.ndarray:
    return np.array(rows, GENERATION)


_HISTORY = {
    "generations": (GENERATION.names or (), _generation_records),
    "species": (("generation", "species", "packed_species"), unpack_species),
}
