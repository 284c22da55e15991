"""What an experiment found: each variant's summary, and its test against a baseline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean
from types import SimpleNamespace
from typing import Any, cast

from neatcore.analysis import (
    MEASURES,
    Comparison,
    Design,
    Summary,
    compare,
    format_estimate,
    format_number,
    format_p,
    main_measure,
    summarise,
)
from neatcore.outcome import FAILED, Outcome
from neatcore.result import RunResult
from neatcore.spec import ResolvedVariant

_BASELINES = {"linear_baseline": "Linear baseline", "trivial_baseline": "Trivial baseline"}
_NEEDED = ("seed", "fold", "solved", *MEASURES)
_COMPARISON_COLUMNS = [
    "variant", "baseline", "measure", "test", "unit", "variant_count", "baseline_count",
    "statistic", "p", "p_holm", "effect_name", "effect", "sentence",
]  # fmt: skip


class Findings:
    def __init__(
        self,
        design: Design,
        variants: Sequence[ResolvedVariant],
        outcomes: Iterable[Outcome],
        baseline: str | None = None,
        measure: str | None = None,
    ) -> None:
        """By default the baseline is the first variant, and the measure the most telling one."""
        self.design, self.variants = design, variants
        self.runs: dict[str, list[RunResult]] = {variant.name: [] for variant in variants}
        self.crashes: list[Outcome] = []
        self.unfinished = 0
        self.has_features = False
        self._details: dict[str, dict[str, list[float]]] = {name: {} for name in self.runs}
        for outcome in outcomes:
            if result := outcome.result:
                self.runs[outcome.plan.variant].append(_slim(result))
                self.has_features |= bool(result.features)
                for key, value in result.details.items():
                    if isinstance(value, int | float):
                        self._details[outcome.plan.variant].setdefault(key, []).append(value)
            elif outcome.status == FAILED:
                self.crashes.append(outcome)
            else:
                self.unfinished += 1
        self.details = sorted({key for found in self._details.values() for key in found})
        self.finished = [run for runs in self.runs.values() for run in runs]
        self.baseline = baseline or variants[0].name
        self.measure = measure or main_measure(self.finished, design.traits)

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        crashed = Counter(outcome.plan.variant for outcome in self.crashes)
        return {
            name: summarise(runs, crashed[name], self.design) for name, runs in self.runs.items()
        }

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return compare(self.runs, self.baseline, self.measure, self.design)

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": len(self.finished),
            "solved": sum(run.solved for run in self.finished),
            "crashed": len(self.crashes),
            "unfinished": self.unfinished,
            "variants": [
                {
                    "name": name,
                    **summary.model_dump(mode="json"),
                    "details": self._mean_details(name),
                }
                for name, summary in self.summaries.items()
            ],
            "comparisons": [item.model_dump(mode="json") for item in self.comparisons],
            "crashes": [
                {"run": crash.index, "error": crash.cause}
                | crash.plan.model_dump(include={"variant", "seed", "fold"})
                for crash in self.crashes
            ],
        }

    def summary_rows(self) -> Iterator[list[Any]]:
        """A header, then every statistic of each variant at full precision."""
        for place, (name, summary) in enumerate(self.summaries.items()):
            figures = summary.model_dump()
            measures = figures.pop("measures")
            means = {f"{key}_mean": mean for key, mean in self._mean_details(name).items()}
            cells = dict(_flatten(figures | measures))
            cells |= {key: mean for key, mean in means.items() if key not in cells}
            if place == 0:
                yield ["variant", *cells]
            yield [name, *cells.values()]

    def comparison_rows(self) -> Iterator[list[Any]]:
        yield _COMPARISON_COLUMNS
        for item in self.comparisons:
            cells = dict(item, variant_count=item.counts[0], baseline_count=item.counts[1])
            yield [cells[name] for name in _COMPARISON_COLUMNS]

    def for_readers(self) -> dict[str, list[str]]:
        """The headline table in words: by column heading, one cell per variant."""
        summaries = self.summaries.values()
        table = {"Variant": list(self.summaries)}
        if self.design.traits.solvable:
            table["Solved"] = [f"{item.solved:,}/{item.runs:,}" for item in summaries]
            table["Success rate"] = [format_estimate(s.success_rate, share=True) for s in summaries]
            table["Evaluations to solve"] = [_median(item) for item in summaries]
        else:
            table["Runs"] = [f"{item.runs:,}" for item in summaries]
        if self.crashes:
            table["Crashed"] = [f"{item.crashed:,}" for item in summaries]
        scored = any(run.test_score is not None for run in self.finished)
        for key in ["test_score"] * scored + [self.measure]:
            cells = [format_estimate(item.measures[key].mean) for item in summaries]
            table.setdefault(MEASURES[key].title, cells)
        for key, title in _BASELINES.items():
            if key in self.details:
                table[title] = [format_number(self._mean_details(name)[key]) for name in self.runs]
        for key in ("hidden_nodes", "links"):
            cells = [format_number(item.measures[key].mean.value) for item in summaries]
            table.setdefault(MEASURES[key].title, cells)
        if tests := {item.variant: item for item in self.comparisons}:
            table["Effect"] = [_effect(tests.get(name)) for name in self.summaries]
            table["p (Holm)"] = [
                format_p(tests[name].p_holm if name in tests else None) for name in self.summaries
            ]
        return table

    def _mean_details(self, variant: str) -> dict[str, float | None]:
        """The means of the task's own figures, such as generalisation or a table's baselines."""
        found = self._details[variant]
        return {key: fmean(found[key]) if key in found else None for key in self.details}

    def caption(self) -> str:
        """How to read `for_readers`."""
        if self.design.traits.solvable:
            text = "Evaluations to solve are medians, with unsolved runs ranked last; other figures"
        else:
            text = "Figures"
        text += " are means. Brackets hold 95% intervals."
        if tests := dict.fromkeys(item.test for item in self.comparisons):
            text += (
                f" {' and '.join(tests)} tests of {MEASURES[self.measure].title.lower()} against "
                f"“{self.baseline}”, two-sided, with Holm's correction."
            )
        if self.unfinished:
            text += f" Runs not finished, and left out: {self.unfinished:,}."
        return text


def _slim(result: RunResult) -> RunResult:
    """Only what the statistics read, at a tenth of the memory."""
    return cast(RunResult, SimpleNamespace(**{name: getattr(result, name) for name in _NEEDED}))


def _median(summary: Summary) -> str:
    if summary.runs and summary.median_evaluations.value is None:
        return "not reached"
    return format_estimate(summary.median_evaluations)


def _effect(test: Comparison | None) -> str:
    return f"{test.effect_name} = {format_number(test.effect)}" if test else "baseline"


def _flatten(figures: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}_")
        else:
            yield f"{prefix}{name}".removesuffix("_value"), value
