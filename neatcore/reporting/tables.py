"""Tidy tables: one row per run, generation, living species or input, joined on `run`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from neatcore.history import GENERATION, SPECIES
from neatcore.outcome import Outcome
from neatcore.reporting.spreadsheet import csv_chunks
from neatcore.result import FeatureMeasures, RunResult
from neatcore.spec import ResolvedVariant, RunPlan
from neatcore.spec_file import shared

HISTORY_TABLES = {"generations": GENERATION, "species": SPECIES}
"""By name, which is also that of its part of a `History`."""

_LABELS = ("run", "variant", "seed", "fold")
_ELSEWHERE = (*_LABELS, "details", "features", "improvements")
_FIGURES = [name for name in RunResult.model_fields if name not in _ELSEWHERE]


def run_folder(index: int) -> str:
    return f"run-{index}"


def history_header(table: str) -> str:
    return "".join(csv_chunks([[*_LABELS, *(HISTORY_TABLES[table].names or ())]]))


def labels(index: int, plan: RunPlan) -> list[Any]:
    """The cells that begin each row of a run."""
    return [index, plan.variant, plan.seed, plan.fold]


def differences(variants: Sequence[ResolvedVariant]) -> dict[str, dict[str, Any]]:
    """By variant, its value of each setting and task option on which the variants disagree."""
    values = {v.name: v.settings.model_dump(mode="json") | v.options for v in variants}
    same = shared(list(values.values()))
    return {
        name: {key: _flat(value) for key, value in own.items() if key not in same}
        for name, own in values.items()
    }


def runs_rows(
    variants: Sequence[ResolvedVariant], outcomes: Iterable[Outcome], details: Sequence[str]
) -> Iterator[list[Any]]:
    """`details` names those of the task's own figures that get a column."""
    differing = differences(variants)
    settings = list(differing[variants[0].name])
    columns = [*_LABELS, "method", "status", *_FIGURES, "error"]
    own = [f"task_{name}" if name in columns else name for name in [*details, *settings]]
    yield [*columns, *own]
    for outcome in outcomes:
        plan, result = outcome.plan, outcome.result
        yield [
            *labels(outcome.index, plan),
            plan.method,
            outcome.status,
            *(_flat(getattr(result, name, None)) for name in _FIGURES),
            outcome.cause,
            *(result.details.get(name) if result else None for name in details),
            *(differing[plan.variant].get(name) for name in settings),
        ]


def features_rows(outcomes: Iterable[Outcome]) -> Iterator[list[Any]]:
    measures = [name for name in FeatureMeasures.model_fields if name != "name"]
    yield [*_LABELS, "input", "used", *measures]
    for outcome in outcomes:
        if outcome.result:
            start, used = labels(outcome.index, outcome.plan), set(outcome.result.inputs_used)
            for feature in outcome.result.features:
                figures = [getattr(feature, name) for name in measures]
                yield [*start, feature.name, feature.name in used, *figures]


def _flat(value: Any) -> Any:
    """JSON keeps a list of names unambiguous in one cell, whatever the names contain."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value
