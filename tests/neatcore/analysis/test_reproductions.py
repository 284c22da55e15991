import pytest

from neatcore import FeatureMeasures, Spec, estimate
from neatcore.analysis import reproductions
from neatcore.analysis.reproductions import REPRODUCTIONS, Sample
from neatcore.analysis.reproductions.samples import find


def samples_of(name):
    return [Sample.of(variant) for variant in Spec.parse(REPRODUCTIONS[name].spec).resolve()]


@pytest.mark.parametrize("name", REPRODUCTIONS)
def test_every_figure_and_claim_names_a_variant_and_waits_for_its_runs(name):
    paper, samples = REPRODUCTIONS[name], samples_of(name)
    rows = reproductions.published_beside_ours(paper, samples)
    assert [(row.ours.value, row.verdict) for row in rows] == [(None, "")] * len(paper.published)
    assert {finding.verdict for finding in reproductions.check_claims(paper, samples)} <= {
        "untested"
    }


def test_the_full_sizes_are_the_papers():
    sizes = {name: estimate(Spec(**paper.spec)).runs for name, paper in REPRODUCTIONS.items()}
    assert (sizes["xor"], sizes["double-pole"], sizes["double-pole-no-velocity"]) == (100, 120, 20)
    assert sizes["initial-topology"] == 6600


def test_table_three_averages_solved_runs_but_its_tests_keep_the_failures(result):
    paper, samples = REPRODUCTIONS["ablations"], samples_of("ablations")

    def give(method, costs):
        runs = [result(cost, seed=seed) for seed, cost in enumerate(costs)]
        find(samples, {"method": method}).runs = runs

    give("neat", range(3000, 4000, 100))
    give("no-growth", [*range(99, 104), *[None] * 15])
    give("nonmating", range(10, 20))
    give("initial-random", [1, 90_000])
    rows = {
        (r.variant, r.statistic): r for r in reproductions.published_beside_ours(paper, samples)
    }
    cost, failures = rows["No growth", "evaluations_to_solve"], rows["No growth", "failure_rate"]
    assert (cost.ours.value, cost.count, cost.verdict) == (101, 5, "ours lower")
    assert (failures.ours.value, failures.verdict) == (0.75, "agrees")
    assert rows["Initial random", "evaluations_to_solve"].verdict == "too few"
    verdicts = [finding.verdict for finding in reproductions.check_claims(paper, samples)]
    assert verdicts == ["contradicted", "not found", "untested", "holds"]


def test_paper_two_tests_the_means_of_repeats(result):
    def run(seed, fold, accuracy):
        features = [
            FeatureMeasures(
                name=f"{value}",
                relevant=relevant,
                frequency=value + seed / 100,
                thresholded_frequency=0,
                weight_sum=1,
            )
            for relevant, value in ((True, 0.9), (False, 0.1), (False, 0.3))
        ]
        return result(seed=seed, test_score=accuracy + seed / 100 + fold / 10, features=features)

    paper, samples = REPRODUCTIONS["sample-size"], samples_of("sample-size")
    for method, accuracy in (("fd-neat", 0.8), ("fs-neat", 0.6)):
        runs = [run(seed, fold, accuracy) for seed in range(5) for fold in range(2)]
        find(samples, {"method": method, "samples": 700}).runs = runs

    families = {family.measure: family for family in reproductions.rank_sum_tests(paper, samples)}
    (test,) = families["Test accuracy"].tests
    assert (test.p, test.effect) == pytest.approx((2 / 252, 1))
    assert (families["Frequency"].first_higher, families["Thresholded frequency"].first_higher) == (
        2,
        0,
    )
    point, _ = reproductions.figure_points(paper, samples)
    assert (point.method, point.x) == ("fd-neat", 700)
    assert point.means["frequency_irrelevant"] == pytest.approx(0.22)
    assert point.sds["accuracy"] == pytest.approx(0.01 * 2.5**0.5)
