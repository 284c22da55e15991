"""All that `neatlab reproduce` has to say, as data and as text."""

import textwrap
from collections.abc import Sequence

import typer
from pydantic import BaseModel

from neatcore.analysis import format_estimate, format_number, reproductions
from neatcore.analysis.reproductions import Reproduction, Row, Sample
from neatcore.analysis.reproductions.rank_sums import Family, Finding
from neatcore.analysis.reproductions.report import Point
from neatcore.cli.results import print_columns

_WIDTH = 100


class Report(BaseModel):
    title: str
    source: str
    seeds: int
    full_size: bool
    figures: list[Row]
    other_methods: list[Row]
    findings: list[Finding]
    rank_sum_tests: list[Family]
    points: list[Point]


def report_on(paper: Reproduction, seeds: int, samples: Sequence[Sample]) -> Report:
    return Report(
        title=paper.title,
        source=paper.source,
        seeds=seeds,
        full_size=seeds >= paper.spec["runs"],
        figures=reproductions.published_beside_ours(paper, samples),
        other_methods=reproductions.other_methods(paper),
        findings=reproductions.check_claims(paper, samples),
        rank_sum_tests=reproductions.rank_sum_tests(paper, samples),
        points=reproductions.figure_points(paper, samples),
    )


def print_report(report: Report) -> None:
    size = "" if report.full_size else ", fewer than the full size"
    typer.echo(f"{report.title} (seeds: {report.seeds:,}{size})\n{report.source}")
    _section(
        "Ours agrees where its 95% interval holds the published value, which has a sampling error "
        "of its own. n counts runs, or repeats of a cross-validation.",
        ["Variant", "Statistic", "Published", "Ours (95% interval)", "n", "Verdict"],
        [
            [
                row.variant,
                row.title,
                format_number(row.published, row.share) + _sd(row.published_sd),
                format_estimate(row.ours, row.share) + _sd(row.our_sd),
                f"{row.count:,}",
                row.verdict,
            ]
            for row in report.figures
        ],
    )
    _section(
        "Other methods: published figures, not run here.",
        ["Method", "Statistic", "Published"],
        [[row.variant, row.title, format_number(row.published)] for row in report.other_methods],
    )
    _section(
        "The paper's findings, by Wilcoxon rank-sum tests of our runs at p < 0.05.",
        ["Finding", "Tests", "For", "Against", "Verdict"],
        [[f.claim, f.comparisons, f.agree, f.oppose, f.verdict] for f in report.findings],
    )
    _section(
        "Wilcoxon rank-sum tests over the repeats: how many have p < 0.05, and how many of those "
        "survive Holm's method. A gap is relevant less irrelevant inputs. --json has them all.",
        ["Question", "Measure", "Tests", "First higher", "Second higher", "After Holm"],
        [
            [f.question, f.measure, len(f.tests), f.first_higher, f.second_higher, f.after_holm]
            for f in report.rank_sum_tests
        ],
    )


def _sd(sd: float | None) -> str:
    return "" if sd is None else f", sd {format_number(sd)}"


def _section(caption: str, header: list[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        typer.echo(f"\n{textwrap.fill(caption, _WIDTH)}\n")
        print_columns([header, *([str(cell) for cell in row] for row in rows)])
