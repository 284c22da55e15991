"""Rough time and memory, known before a launch."""

from __future__ import annotations  # Or `inspect.signature` would need the lazy imports.

from typing import TYPE_CHECKING, NamedTuple

from neatcore.feasibility import memory_needed, typical_links
from neatcore.tasks import find_task

if TYPE_CHECKING:
    from neatcore.spec import Spec

_SECONDS_PER_LINK = 4e-8
_SECONDS_PER_CELL = 1.5e-9  # of a table, in one evaluation


class Estimate(NamedTuple):
    runs: int
    seconds: float
    """On one core, if every run uses its whole budget. Solved runs usually stop far sooner."""
    memory: float
    """Bytes for the largest run."""


def estimate(spec: Spec, rows: int = 0, columns: int = 0) -> Estimate:
    """A table's cost lies in its `rows` and input `columns`, which its spec does not tell."""
    task = find_task(spec.task)
    runs, seconds, memory = 0, 0.0, 0.0
    for variant in spec.resolve():
        settings, options = variant.settings, task.Options(**variant.options)
        count = spec.runs * (task.fold_count(options, spec.folds) if spec.folds else 1)
        generation = settings.population_size * settings.population_growth
        evaluations = min(
            (settings.max_generations or float("inf")) * (generation + settings.gradient_passes),
            settings.max_evaluations or float("inf"),
        )
        inputs, outputs = task.size(options)
        size = columns or inputs, outputs
        breeding = typical_links(settings, *size) * _SECONDS_PER_LINK
        scoring = task.seconds_per_evaluation(options) + rows * columns * _SECONDS_PER_CELL
        runs += count
        seconds += count * evaluations * (breeding + scoring)
        memory = max(memory, memory_needed(settings, *size))
    return Estimate(runs, seconds, memory)
