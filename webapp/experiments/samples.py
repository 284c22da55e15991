"""As much of a run's history as a chart can show, however long the run is."""

from collections import defaultdict
from collections.abc import Collection
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet

from webapp.charts.figures import thin
from webapp.experiments.models import Generation, Run, Species

CURVES = np.dtype(
    [
        (name, float)
        for name in (
            "generation",
            "best_so_far",
            "best",
            "mean",
            "std",
            "mean_links",
            "mean_hidden",
            "best_links",
            "best_hidden",
        )
    ]
)
JUDGED = np.dtype([(name, float) for name in ("generation", "best", "mean", "best_links")])
"""The columns that decide which generations a curve keeps."""
FEW = 1000  # generations, which one query reads whole sooner than two can pick among them
CHUNK = 50_000  # generations in memory at once
SPECIES_ROWS = 150
SPECIES_CELLS = 6000
SPREAD_ROWS = 500


def curves(run: Run, after: int, most: int) -> np.ndarray:
    """About `most` of the generations that follow `after`, among them the extremes."""
    if run.generations - after > FEW:
        return _read(run, CURVES, generation__in=_telling(run, after, most))
    return _thinned(_read(run, CURVES, generation__range=(after + 1, run.generations)), most)


def _read(run: Run, columns: np.dtype, **chosen: Any) -> np.ndarray:
    rows = run.history.filter(**chosen).values_list(*columns.names or ())
    return np.fromiter(rows, columns)


def _telling(run: Run, after: int, most: int) -> list[int]:
    """The generations to keep of a long stretch, chosen from few of their columns."""
    chosen: list[int] = []
    for start in range(after, run.generations, CHUNK):
        end = min(start + CHUNK, run.generations)
        rows = _read(run, JUDGED, generation__range=(start + 1, end))
        share = max(1, most * (end - start) // (run.generations - after))
        chosen += _thinned(rows, share)["generation"].astype(int).tolist()
    return chosen


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[thin(rows["best"], rows["mean"], rows["best_links"], most=most)]


def species(run: Run, after: int, last: int) -> np.ndarray:
    """The SPECIES rows of evenly spaced generations: the more species, the fewer generations."""
    living = run.history.filter(generation=last).values_list("species", flat=True).first() or 1
    most = int(np.clip(SPECIES_CELLS // living, 4, SPECIES_ROWS))
    wanted = [after + step for step in spaced(last - after, most)]
    return run.history.filter(generation__in=wanted).species_rows()


def latest_species(run: Run, most: int) -> QuerySet[Species]:
    """Those that lived until last."""
    # These lived at least as late as the youngest did, which saves sorting all the others.
    youngest = run.species.order_by("-number").values_list("last_generation", flat=True)[:most]
    recent = run.species.filter(last_generation__gte=min(youngest, default=0))
    return recent.order_by("-last_generation", "number")[:most]


def fitness_spread(run: Run) -> np.ndarray:
    """Rows of (population, mean, std) for evenly spaced generations."""
    stored = run.history.filter(generation__in=spaced(run.generations, SPREAD_ROWS))
    return np.array(list(stored.values_list("population", "mean", "std")), float).reshape(-1, 3)


def best_so_far(runs: Collection[Run], most: int) -> dict[int, list[tuple[int, float]]]:
    """By run id, (generation, best fitness) at evenly spaced generations, in one query."""
    found: dict[int, list[Any]] = defaultdict(list)
    wanted = [Q(run=run, generation__in=spaced(run.generations, most)) for run in runs]
    if wanted:
        stored = Generation.objects.filter(reduce(or_, wanted), best_so_far__isnull=False)
        for run, generation, best in stored.values_list("run_id", "generation", "best_so_far"):
            found[run].append((generation, best))
    return found


def spaced(last: int, most: int) -> list[int]:
    """The first and the last generation, and fewer than `most` between.

    The stride is a power of two, so that a growing run keeps showing the same generations.
    """
    stride = 1 << (max(last - 1, 0) // most).bit_length()
    return sorted({*range(1, last, stride), last})
