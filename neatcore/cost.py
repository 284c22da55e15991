"""Rough time and memory, known before a launch."""

from typing import TYPE_CHECKING, NamedTuple

from neatcore.settings import Settings
from neatcore.tasks import find_task

if TYPE_CHECKING:
    from neatcore.spec import Spec

MEMORY_LIMIT = 4e9
_BYTES_PER_LINK = 120  # parents, offspring, programs and a checkpoint
_GROWTH_LINKS = 25
_SECONDS_PER_LINK = 4e-8
_SECONDS_PER_CELL = 1.5e-9  # of a table, in one evaluation


class Estimate(NamedTuple):
    runs: int
    seconds: float
    """On one core, if every run uses its whole budget. Solved runs usually stop far sooner."""
    memory: float
    """Bytes for the largest run."""


def _links(settings: Settings, inputs: int, outputs: int) -> float:
    hidden = 10 if settings.initial_links == "random" else settings.initial_hidden_nodes
    connected = 1 if settings.initial_links == "one" else inputs
    return (connected + 1) * (hidden or outputs) + hidden * outputs + _GROWTH_LINKS


def memory_needed(settings: Settings, inputs: int, outputs: int) -> float:
    return settings.population_size * _links(settings, inputs, outputs) * _BYTES_PER_LINK


def estimate(spec: "Spec", rows: int = 0, columns: int = 0) -> Estimate:
    """A table's cost lies in its `rows` and input `columns`, which its spec does not tell."""
    task = find_task(spec.task)
    runs, seconds, memory = 0, 0.0, 0.0
    for variant in spec.resolve():
        settings, options = variant.settings, task.Options(**variant.options)
        count = spec.runs * (task.fold_count(options, spec.folds) if spec.folds else 1)
        evaluations = min(
            (settings.max_generations or float("inf")) * settings.population_size,
            settings.max_evaluations or float("inf"),
        )
        inputs, outputs = task.size(options)
        size = columns or inputs, outputs
        breeding = _links(settings, *size) * _SECONDS_PER_LINK
        scoring = task.seconds_per_evaluation(options) + rows * columns * _SECONDS_PER_CELL
        runs += count
        seconds += count * evaluations * (breeding + scoring)
        memory = max(memory, memory_needed(settings, *size))
    return Estimate(runs, seconds, memory)
