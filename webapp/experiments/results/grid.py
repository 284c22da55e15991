"""Every run of an experiment as a small square, coloured by its state."""

import json
from collections import Counter
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from webapp.experiments.models import Experiment, Run, Status, Variant

MOST_SQUARES = 8000
# Up to this many, squares are large enough to tap, and the keyboard stops at each.
MOST_LARGE_SQUARES = 200
MOST_MEDIUM_SQUARES = 2000
MOST_SQUARES_TO_SCALE = 92  # a few rows on the home page

STATES = {
    "solved": "Solved",
    "finished": "Finished unsolved",
    "running": "Running",
    "queued": "Queued",
    "paused": "Paused",
    "cancelled": "Cancelled",
    "failed": "Crashed",
}


class GridRow(NamedTuple):
    variant: Variant
    runs: str
    """Each as "id,state,seed,fold", with spaces between. The state is an index into `states`."""


class Grid(NamedTuple):
    rows: list[GridRow]
    states: str
    """Each state and its title, in JSON."""
    legend: list[tuple[str, str, int]]
    """Each state that occurs, its title and its number of runs."""
    size: str
    left_out: int


def run_grid(experiment: Experiment, solvable: bool) -> Grid:
    variants = list(experiment.variants.only("name", "experiment_id"))
    runs = Run.objects.filter(experiment=experiment)
    if experiment.run_count > MOST_SQUARES:
        place = Window(RowNumber(), partition_by=F("variant"), order_by="pk")
        runs = runs.annotate(place=place).filter(place__lte=MOST_SQUARES // len(variants))
    rows = list(runs.values_list("pk", "variant", "seed", "fold", "status", "solved"))
    titles = STATES if solvable else STATES | {"finished": "Finished"}
    large = len(rows) <= MOST_LARGE_SQUARES

    codes = {state: code for code, state in enumerate(titles)}
    squares: dict[int, list[str]] = {variant.pk: [] for variant in variants}
    for pk, variant, seed, fold, status, solved in rows:
        code = codes["solved" if solved and status == Status.FINISHED else status]
        squares[variant].append(f"{pk},{code},{seed},{'' if fold is None else fold}")

    counts = _by_state(experiment)
    return Grid(
        rows=[GridRow(variant, " ".join(squares[variant.pk])) for variant in variants],
        states=json.dumps(list(titles.items())),
        legend=[(state, title, counts[state]) for state, title in titles.items() if counts[state]],
        size="large" if large else "medium" if len(rows) <= MOST_MEDIUM_SQUARES else "tiny",
        left_out=max(0, experiment.run_count - len(rows)),
    )


def squares_to_scale(experiment: Experiment) -> list[str]:
    """A state for each run or, where there are too many to draw, for each few."""
    counts, drawn = _by_state(experiment), min(experiment.run_count, MOST_SQUARES_TO_SCALE)
    ends = accumulate(counts[state] for state in STATES)
    marks = [0, *(ceil(end * drawn / max(experiment.run_count, 1)) for end in ends)]
    return [s for s, span in zip(STATES, pairwise(marks), strict=True) for _ in range(*span)]


def _by_state(experiment: Experiment) -> Counter[str]:
    counts = Counter(experiment.counts)
    counts.update(solved=experiment.solved_count, finished=-experiment.solved_count)
    return counts
