"""The figures of a run, as strict JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class FeatureMeasures(BaseModel):
    """Papavasileiou and Jansen's three measures of one input."""

    name: str
    relevant: bool | None
    """Whether the answer depends on this input, where the task knows."""
    frequency: float
    """The share of the final population with an enabled link from this input."""
    thresholded_frequency: float
    """The same, counting only links whose weight exceeds 0.5 in size."""
    weight_sum: float
    """The sum of absolute weights that leave this input in the champion."""


class RunResult(BaseModel):
    model_config = ConfigDict(frozen=True)

    variant: str
    seed: int
    fold: int | None
    solved: bool
    evaluations: int
    generations: int
    evaluations_to_solve: int | None
    """Below `evaluations` if the run went on after it was solved."""
    seconds: float
    """Evolution alone."""
    fitness: float | None
    """The champion's."""
    test_score: float | None
    """Accuracy or R² on held-out rows, or mean return on fresh episodes."""
    inputs_used: list[str]
    hidden_nodes: int
    links: int
    """The champion's enabled links."""
    success_tests: int
    non_finite: int
    details: dict[str, Any]
    """The task's own figures, such as `generalisation`."""
    features: list[FeatureMeasures]
    """For tables; empty otherwise."""
    improvements: list[tuple[int, float]]
    """The best fitness so far as (evaluations, fitness) at each rise, thinned in long runs."""
    engine: str
    processor: str
    """Exact equality between runs may depend on these two."""
