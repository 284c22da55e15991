"""Wilcoxon rank-sum tests as paper 2 makes them, and the papers' findings put to that test."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from pydantic import BaseModel

from neatcore.analysis.features import FEATURE_MEASURES
from neatcore.analysis.intervals import ALPHA, Values
from neatcore.analysis.reproductions.definition import Reproduction
from neatcore.analysis.reproductions.samples import Sample, find
from neatcore.analysis.significance import could_differ, holm, mann_whitney

# A gap is the relevant inputs' mean less the irrelevant inputs'.
CONTRASTED = {
    "accuracy": "Test accuracy",
    "generations": "Generations",
    **{f"{key}_gap": f"{title}: gap" for key, title in FEATURE_MEASURES.items()},
}
CONTRASTS = {
    "method": "FD-NEAT against FS-NEAT",
    "initial_hidden_nodes": "Fewer hidden nodes against more",
}

_Pair = tuple[str, str, Values, Values]


class RankSum(BaseModel):
    first: str
    second: str
    p: float
    p_holm: float
    """Adjusted within its family."""
    effect: float
    """Vargha and Delaney's A: above 0.5 if the first tends to be higher."""


class Family(BaseModel):
    """The tests that ask one question about one measure."""

    question: str
    measure: str
    tests: list[RankSum]
    first_higher: int
    """Tests with p < 0.05 before adjustment, as in the paper."""
    second_higher: int
    after_holm: int
    """Tests in either direction that stay significant after adjustment."""


class Finding(BaseModel):
    claim: str
    comparisons: int
    agree: int
    """Significant in the paper's direction, before adjustment."""
    oppose: int
    verdict: str


def rank_sum_tests(reproduction: Reproduction, samples: Sequence[Sample]) -> list[Family]:
    """Relevant against irrelevant inputs, then the reproduction's contrasts on every measure."""
    if not reproduction.contrasts:
        return []
    families = [
        _family("Relevant against irrelevant inputs", title, list(_selection(samples, key)))
        for key, title in FEATURE_MEASURES.items()
    ]
    for contrast in reproduction.contrasts:
        held = [key for key in reproduction.spec["sweep"] if key != contrast]
        alike = [
            (first, second)
            for first, second in combinations(samples, 2)
            if all(first.values[key] == second.values[key] for key in held)
        ]
        families += [
            _family(CONTRASTS[contrast], title, [_pair(*both, key) for both in alike])
            for key, title in CONTRASTED.items()
        ]
    return [family for family in families if family.tests]


def check_claims(reproduction: Reproduction, samples: Sequence[Sample]) -> list[Finding]:
    findings = []
    for text, quantity, places in reproduction.claims:
        pairs = [_pair(find(samples, a), find(samples, b), quantity) for a, b in places]
        family = _family(text, quantity, pairs)
        counts = len(family.tests), family.first_higher, family.second_higher
        findings.append(
            Finding(
                claim=text,
                comparisons=counts[0],
                agree=counts[1],
                oppose=counts[2],
                verdict=_verdict(*counts),
            )
        )
    return findings


def _verdict(comparisons: int, agree: int, oppose: int) -> str:
    if not comparisons:
        return "untested"
    if agree == comparisons:
        return "holds"
    if oppose > agree:
        return "contradicted"
    return "holds in part" if agree else "not found"


def _pair(first: Sample, second: Sample, quantity: str) -> _Pair:
    return first.name, second.name, first.per_seed(quantity), second.per_seed(quantity)


def _selection(samples: Sequence[Sample], measure: str) -> Iterator[_Pair]:
    for sample in samples:
        relevant, irrelevant = (sample.per_seed(f"{measure}_{x}relevant") for x in ("", "ir"))
        yield f"{sample.name}: relevant", "irrelevant", relevant, irrelevant


def _family(question: str, measure: str, pairs: Sequence[_Pair]) -> Family:
    results = [
        (first, second, mann_whitney(ours, theirs))
        for first, second, ours, theirs in pairs
        if could_differ(len(ours), len(theirs))
    ]
    adjusted = holm([result.p for *_, result in results])
    tests = [
        RankSum(first=first, second=second, p=result.p, p_holm=p_holm, effect=result.effect)
        for (first, second, result), p_holm in zip(results, adjusted, strict=True)
    ]
    return Family(
        question=question,
        measure=measure,
        tests=tests,
        first_higher=sum(test.p < ALPHA and test.effect > 0.5 for test in tests),
        second_higher=sum(test.p < ALPHA and test.effect < 0.5 for test in tests),
        after_holm=sum(test.p_holm < ALPHA for test in tests),
    )
