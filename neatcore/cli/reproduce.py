"""`neatlab reproduce`: one of the papers' experiments, with their figures beside ours."""

from pathlib import Path
from typing import Annotated

import typer

from neatcore.cli.errors import refuse, refusing_bad_input
from neatcore.cli.run import AsJson, Jobs


def reproduce(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME",
            help="xor, double-pole, double-pole-no-velocity, ablations, sample-size or "
            "initial-topology.",
        ),
    ],
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many seeds to run. By default, the full size."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="The first seed.")] = 1,
    jobs: Jobs = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the tables and a spec.toml here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Repeat a paper's experiment, beside its published figures."""
    from neatcore.analysis import Design
    from neatcore.analysis.reproductions import REPRODUCTIONS, Sample
    from neatcore.cli.progress import run_with_progress
    from neatcore.cli.reproduction_report import print_report, report_on
    from neatcore.cli.results import conclude, print_json
    from neatcore.problems import unknown
    from neatcore.reporting.files import result_files
    from neatcore.reporting.findings import Findings
    from neatcore.reporting.folder import ResultsFolder
    from neatcore.spec import Spec
    from neatcore.spec_file import resolved_toml

    if name not in REPRODUCTIONS:
        refuse(unknown("reproduction", name, REPRODUCTIONS))
    paper = REPRODUCTIONS[name]
    with refusing_bad_input():
        spec = Spec.parse(paper.sized(runs) | {"seed": seed})
        folder = ResultsFolder.create(out) if out else None

    variants = spec.resolve()
    outcomes = run_with_progress(spec.plans(), jobs)
    findings = Findings(Design.of(spec), variants, outcomes)
    samples = {variant.name: Sample.of(variant) for variant in variants}
    for outcome in outcomes:
        if outcome.result:
            samples[outcome.plan.variant].runs.append(outcome.result)
    report = report_on(paper, spec.runs, list(samples.values()))

    def save(folder: ResultsFolder) -> None:
        folder.write("spec.toml", [resolved_toml(spec, variants)])
        folder.write("reproduction.json", [report.model_dump_json(indent=1)])
        for file, content in result_files(spec, findings, outcomes).items():
            folder.write(file, content())

    def show() -> None:
        if as_json:
            print_json(findings, outcomes, reproduction=report.model_dump(mode="json"))
        else:
            print_report(report)

    conclude(findings, folder, save, show)
