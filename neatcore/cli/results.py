"""Results on standard output, for people or as JSON."""

import json
import shutil
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import typer

from neatcore.analysis import format_number
from neatcore.cli.errors import refusing_bad_input
from neatcore.outcome import Outcome
from neatcore.reporting.findings import Findings
from neatcore.reporting.folder import ResultsFolder
from neatcore.result import RunResult

CRASHED, INTERRUPTED = 1, 130

_MOST_NAMES = 12
_MOST_CAUSES = 5


def conclude(
    findings: Findings,
    folder: ResultsFolder | None,
    save: Callable[[ResultsFolder], None],
    show: Callable[[], None],
) -> None:
    """Neither a full disk nor a closed pipe, as under `head`, loses the other copy of results."""
    try:
        show()
    finally:
        if folder:
            with refusing_bad_input():
                save(folder)
            typer.echo(f"Results are in {folder.path}.", err=True)
    if findings.crashes:
        _print_crashes(findings.crashes)
    if findings.unfinished or findings.crashes:
        raise typer.Exit(INTERRUPTED if findings.unfinished else CRASHED)


def print_json(findings: Findings, outcomes: Iterable[Outcome], **more: object) -> None:
    """One object, written a run at a time."""
    separator = ""
    typer.echo('{"runs": [', nl=False)
    for outcome in outcomes:
        if outcome.result:
            run = outcome.result.model_dump(mode="json", exclude={"improvements"})
            typer.echo(f"{separator}\n{json.dumps({'run': outcome.index, **run})}", nl=False)
            separator = ","
    typer.echo(f"\n], {json.dumps({'summary': findings.as_json(), **more}).removeprefix('{')}")


def print_results(findings: Findings, outcomes: Sequence[Outcome]) -> None:
    if not findings.finished:
        return
    if len(outcomes) == 1 and outcomes[0].result:
        print_columns(_one_run(outcomes[0].result, findings.design.traits.solvable))
        return
    table = findings.for_readers()
    if len(findings.variants) == 1:
        rows = [[heading, cell] for heading, (cell,) in table.items()]
        if findings.has_features:
            rows.append(["Inputs used", _inputs_used(outcomes, len(findings.finished))])
        print_columns(rows)
    else:
        _print_table(table)
    typer.echo()
    width = min(shutil.get_terminal_size().columns, 100)
    for text in (findings.caption(), *(item.sentence for item in findings.comparisons)):
        typer.echo(textwrap.fill(text, width, break_on_hyphens=False))


def _print_crashes(crashes: Sequence[Outcome]) -> None:
    """On standard error: the first crash in full, then the commonest causes."""
    if trace := crashes[0].error.partition("\n")[2].strip():
        typer.echo(trace, err=True)
    first = {crash.cause: crash for crash in reversed(crashes)}
    for cause, count in Counter(crash.cause for crash in crashes).most_common(_MOST_CAUSES):
        others = f" and {count - 1:,} more" if count > 1 else ""
        run = f"Run {first[cause].index} (seed {first[cause].plan.seed})"
        typer.echo(f"{run}{others} crashed. {cause}", err=True)


def _print_table(columns: Mapping[str, Sequence[str]]) -> None:
    """With cells that wrap, since a row of intervals is wider than most terminals."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    headings = [Column(heading, overflow="fold") for heading in columns]
    headings[0].min_width = min(max(map(len, " ".join(columns["Variant"]).split())), 30)
    table = Table(*headings, box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), show_edge=False)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*row)
    width = max(shutil.get_terminal_size((160, 24)).columns, 80)
    Console(width=width, markup=False, emoji=False, highlight=False).print(table)


def _one_run(result: RunResult, solvable: bool) -> list[list[str]]:
    figures = {
        "Generations": result.generations,
        "Evaluations": result.evaluations,
        "Seconds": result.seconds,
        "Fitness": result.fitness,
        "Test score": result.test_score,
        **{name.replace("_", " ").capitalize(): value for name, value in result.details.items()},
        "Hidden nodes": result.hidden_nodes,
        "Links": result.links,
        "Non-finite scores": result.non_finite or None,
    }
    return [
        ["Variant", result.variant],
        ["Seed", str(result.seed)],
        *([["Solved", "yes" if result.solved else "no"]] if solvable else []),
        *([name, format_number(v)] for name, v in figures.items() if type(v) in (int, float)),
        ["Inputs used", _listed(result.inputs_used)],
    ]


def _inputs_used(outcomes: Iterable[Outcome], runs: int) -> str:
    used = Counter(name for item in outcomes if item.result for name in item.result.inputs_used)
    shares = [(name, format_number(n / runs, share=True)) for name, n in used.most_common()]
    return _listed([f"{name} ({share})" for name, share in shares])


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return (", ".join(names[:_MOST_NAMES]) or "none") + (f" and {more:,} more" if more > 0 else "")


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
