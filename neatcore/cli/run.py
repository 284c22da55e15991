"""`neatlab run`: evolve in the terminal, with no server or database."""

from pathlib import Path
from typing import Annotated

import typer

from neatcore.cli.errors import refusing_bad_input

Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Cores to use in all. By default, every one.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the results as one JSON object.")]


def run(
    task: Annotated[
        str,
        typer.Argument(
            metavar="TASK|SPEC.toml",
            help="A built-in task such as xor or double-pole, gym:ENV_ID, the path of a table, "
            "module:name, or a spec file.",
        ),
    ],
    method: Annotated[
        str | None, typer.Option(metavar="M", help="A named set of settings, such as neat.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="How many seeds to run. By default, 1.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The first seed. By default, 1.")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="K", help="Cross-validate a table: K runs for each seed.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of a table to predict.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A setting or task option. Repeatable."),
    ] = None,
    table: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Where a spec file's table is.")
    ] = None,
    jobs: Jobs = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write champions, tables and a spec.toml here."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Evolve networks for a task, and print how well they do."""
    from neatcore.cli.request import parse_request

    flags = {"method": method, "runs": runs, "seed": seed, "folds": folds, "target": target}
    with refusing_bad_input():
        request = parse_request(task, flags, assignments or [], table)

    from neatcore.analysis import Design
    from neatcore.cli.progress import run_with_progress
    from neatcore.cli.results import conclude, print_json, print_results
    from neatcore.reporting.files import result_files
    from neatcore.reporting.findings import Findings
    from neatcore.reporting.folder import ResultsFolder
    from neatcore.run import plan_of

    spec = request.spec
    with refusing_bad_input():
        plans = spec.plans()
        origin = request.origin.read_bytes() if request.origin else None
        if origin is not None:
            plans = [plan for plan in plans if plan.fold == plan_of(origin).fold] or plans
        folder = ResultsFolder.create(out) if out else None
    outcomes = run_with_progress(plans, jobs, folder, origin)
    findings = Findings(Design.of(spec), spec.resolve(), outcomes)

    def save(folder: ResultsFolder) -> None:
        folder.write("spec.toml", [request.as_toml(folder.path)])
        folder.finish(result_files(spec, findings, outcomes), len(outcomes))

    show = print_json if as_json else print_results
    conclude(findings, folder, save, lambda: show(findings, outcomes))
