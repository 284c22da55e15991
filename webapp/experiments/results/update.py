"""What a poll of the experiment page is told about the runs. It is the same for every reader."""

from typing import Any, NamedTuple

from django.db.models import Sum
from django.http import QueryDict
from django.template.loader import render_to_string

from webapp.charts.crowd import shared
from webapp.charts.figures import Figure
from webapp.experiments.models import Experiment, Status
from webapp.experiments.results.grid import run_grid
from webapp.experiments.results.report import Report

# With more runs than this, analysing them for each reader in turn would keep all of them waiting.
MANY_RUNS = 200


class Update(NamedTuple):
    state: str
    progress: str
    tests: dict[str, str]
    """The baseline and the measure that the downloads are to use."""
    tables: dict[str, str]
    figures: dict[str, Figure]


def state_of(experiment: Experiment) -> str:
    """What the statistics depend on and, after a colon, what else the page shows of the runs."""
    counts = experiment.counts
    spent = experiment.runs.aggregate(spent=Sum("evaluations"))["spent"]
    rest = "-".join(map(str, [spent, *counts.values()]))
    return f"{counts[Status.FINISHED]}-{counts[Status.FAILED]}:{rest}"


def seconds_between(experiment: Experiment) -> float:
    """Between updates. Analysing thousands of runs each second would slow the workers."""
    return 1 + experiment.run_count / 2000


def progress_context(experiment: Experiment, report: Report) -> dict[str, Any]:
    crashed = experiment.runs.filter(status=Status.FAILED)
    return {
        "experiment": experiment,
        "report": report,
        "spec": experiment.spec,
        "grid": run_grid(experiment, report.study.is_solvable),
        "totals": experiment.runs.aggregate(evaluations=Sum("evaluations"), seconds=Sum("seconds")),
        "first_crash": crashed.only("error", "experiment_id").first(),
        "tests": {"baseline": report.choices.baseline.name, "measure": report.choices.measure.key},
    }


def update_since(seen: str, experiment: Experiment, query: QueryDict) -> Update | None:
    """For a reader who has the state `seen`, or None if there is no news."""
    if experiment.is_active and experiment.run_count > MANY_RUNS:
        choices = sorted(item for item in query.lists() if item[0] not in ("cursor", "rendered"))
        update = shared(
            ("experiment", experiment.pk, experiment.created_at, choices),
            seconds_between(experiment),
            lambda: _work_out(experiment, query, state_of(experiment)),
        )
        return None if update.state == seen else update
    state = state_of(experiment)
    if state == seen:
        return None
    whole = ended(state) != ended(seen)
    has_tables = state == (seen or query.get("rendered"))
    return _work_out(experiment, query, state, charts=whole, tables=whole and not has_tables)


def ended(state: str) -> str:
    return state.partition(":")[0]


def _work_out(
    experiment: Experiment,
    query: QueryDict,
    state: str,
    *,
    charts: bool = True,
    tables: bool = True,
) -> Update:
    report = Report([experiment], query)
    context = progress_context(experiment, report)
    return Update(
        state,
        progress=render_to_string("experiments/results/progress.html", context),
        tests=context["tests"],
        tables=report.fragments() if tables else {},
        figures=report.figures() if charts else {"fitness-curves": report.fitness_curves()},
    )
