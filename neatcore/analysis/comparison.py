"""Each variant against a baseline: the right test, its effect size, and what it means."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import BaseModel

from neatcore.analysis import intervals
from neatcore.analysis.design import Design, seed_means
from neatcore.analysis.intervals import ALPHA, Estimate, Number
from neatcore.analysis.measures import MEASURES, Measure
from neatcore.analysis.significance import corrected_t_test, could_differ, holm, mann_whitney
from neatcore.analysis.wording import format_number, format_p
from neatcore.result import RunResult

MANN_WHITNEY = "Mann–Whitney"
CORRECTED_T = "Corrected resampled t"


class Comparison(BaseModel):
    variant: str
    baseline: str
    measure: str
    test: str
    counts: tuple[int, int]
    """What entered the test from the variant and from the baseline."""
    unit: str
    """What is counted: a run, a seed (the mean of its folds) or a fold that both have run."""
    statistic: Number = None
    """U or t."""
    p: Number = None
    """Two-sided. None if there are too few values for a test."""
    p_holm: Number = None
    effect_name: str
    effect: Number = None
    """Vargha and Delaney's A (above 0.5 favours the variant) or Cohen's d (above 0 does)."""
    difference: Estimate | None = None
    """The variant's mean less the baseline's, where folds are paired."""
    better: bool | None = None
    """Which way the runs lean, significant or not."""
    sentence: str = ""

    @property
    def significant(self) -> bool:
        return self.p_holm is not None and self.p_holm < ALPHA


def compare(
    variants: Mapping[str, Sequence[RunResult]], baseline: str, measure: str, design: Design
) -> list[Comparison]:
    """Test every other variant's finished runs against the baseline's, as one family."""
    comparisons = []
    for name, runs in variants.items():
        if name != baseline:
            paired = design.overlap(measure, [*runs, *variants[baseline]])
            test = _paired_folds if paired else _independent
            found = test(runs, variants[baseline], MEASURES[measure], design)
            comparisons.append(
                Comparison(variant=name, baseline=baseline, measure=measure, **found)
            )
    tested = [(comparison, comparison.p) for comparison in comparisons if comparison.p is not None]
    for (comparison, _), adjusted in zip(tested, holm([p for _, p in tested]), strict=True):
        comparison.p_holm = adjusted
    for comparison in comparisons:
        comparison.sentence = _interpret(comparison)
    return comparisons


def _independent(
    runs: Sequence[RunResult], baseline: Sequence[RunResult], measure: Measure, design: Design
) -> dict:
    (runs, ours), (baseline, theirs) = (
        measure.ranked(side, design.traits) for side in (runs, baseline)
    )
    by_seed = design.by_seed([*runs, *baseline])
    if by_seed and runs and baseline:
        pooled = np.concatenate([ours, theirs])
        if np.isinf(pooled).any():  # A last place has no mean, but its rank has.
            from scipy.stats import rankdata

            ours, theirs = np.split(rankdata(pooled), [len(ours)])
        ours, theirs = seed_means(runs, ours), seed_means(baseline, theirs)
    found = {
        "test": MANN_WHITNEY,
        "effect_name": "A",
        "unit": "seed" if by_seed else "run",
        "counts": (len(ours), len(theirs)),
    }
    if min(len(ours), len(theirs)) < 2:
        return found
    sign = -1 if measure.lower_is_better(design.traits) else 1
    result = mann_whitney(sign * ours, sign * theirs)
    return found | result._asdict() | {"better": _leaning(result.effect - 0.5)}


def _paired_folds(
    runs: Sequence[RunResult], baseline: Sequence[RunResult], measure: Measure, design: Design
) -> dict:
    ours, theirs = (
        {(run.seed, run.fold): value for run, value in zip(*measure.known(side), strict=True)}
        for side in (runs, baseline)
    )
    differences = np.array([value - theirs[fold] for fold, value in ours.items() if fold in theirs])
    found = {
        "test": CORRECTED_T,
        "effect_name": "d",
        "unit": "fold",
        "counts": (len(differences), len(differences)),
    }
    if len(differences) < 2:
        return found
    overlap = design.overlap(measure.key, runs)
    sign = -1 if measure.lower_is_better(design.traits) else 1
    result = corrected_t_test(sign * differences, overlap)
    difference = intervals.mean(differences, overlap)
    return found | result._asdict() | {"better": _leaning(result.effect), "difference": difference}


def _leaning(advantage: float) -> bool | None:
    return advantage > 0 if advantage else None


def _interpret(c: Comparison) -> str:
    ours, theirs, measure = f"“{c.variant}”", f"“{c.baseline}”", MEASURES[c.measure].title.lower()
    if c.p_holm is None:
        return f"Too few finished {c.unit}s to compare {ours} with {theirs}."
    p = format_p(c.p_holm)
    p = f"p {p}" if p.startswith("<") else f"p = {p}"
    if not c.significant:
        hopeless = c.test == MANN_WHITNEY and not could_differ(*c.counts)
        caveat = (
            f"so few {c.unit}s could never show one: add seeds"
            if hopeless
            else "that does not prove them equal"
        )
        return f"{ours} and {theirs} show no clear difference in {measure} ({p}), but {caveat}."
    if c.difference:
        size = f"by {format_number(abs(c.difference.value or 0))} on average"
    else:
        size = f"winning {format_number(c.effect, share=True)} of all pairings of their {c.unit}s"
    verdict = "better" if c.better else "worse"
    return f"{ours} does {verdict} than {theirs} on {measure}, {size} ({p})."
