"""The parts of the run page that show one champion, apart because each costs more than the last."""

import logging
from collections import Counter
from contextlib import closing
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

import neatcore
from neatcore.exports.svg import to_svg
from neatcore.tasks import Task
from webapp.accounts.access import readable
from webapp.charts.behaviour import episode_figure, has_surface, surface_figure
from webapp.charts.feed import feed_response
from webapp.datasets.models import Dataset
from webapp.experiments.genes import align, genes, shortlist
from webapp.experiments.models import Run
from webapp.experiments.views.run import get_run, task_of

logger = logging.getLogger(__name__)

MOST_GENES = 1000
# A surface needs the task's examples, and reading a larger table would hold up the page.
LARGEST_TABLE = 2_000_000  # bytes


@require_safe
def diagram(request: HttpRequest, pk: int, generation: int) -> HttpResponse:
    champion = _champion(get_run(request, pk), generation)
    gaussian = any(node.activation == "gauss" for node in champion.nodes)
    context = {"champion": champion, "gaussian": gaussian}
    caption = render_to_string("experiments/run/caption.html", context)
    return feed_response(
        fragments={"diagram": to_svg(champion, standalone=False), "caption": caption}
    )


@require_safe
def gene_tables(request: HttpRequest, pk: int, generation: int) -> HttpResponse:
    run = get_run(request, pk)
    against = request.GET.get("against", "")[:9]
    champion = _champion(run, generation)
    other = _champion(run, int(against)) if against.isdecimal() else champion
    own = genes(champion)
    columns = align(own, genes(other))
    context = {
        "champion": champion,
        "other": other,
        "genes": shortlist(own, MOST_GENES),
        "columns": shortlist(columns, MOST_GENES),
        "cut": len(columns) > MOST_GENES,
        "kinds": Counter(column.kind for column in columns),
    }
    parts = ("genes", "alignment")
    return feed_response(
        fragments={
            part: render_to_string(f"experiments/run/{part}.html", context) for part in parts
        }
    )


@require_safe
def behaviour(request: HttpRequest, pk: int, generation: int) -> HttpResponse:
    """An episode to replay or a decision surface, where the task has either."""
    run = get_run(request, pk)
    champion = _champion(run, generation)
    table = run.experiment.dataset
    replays = task_of(run).replay is not Task.replay
    if not (replays or has_surface(champion)) or (table and not _may_plot(request, table)):
        return feed_response()
    try:
        with closing(neatcore.build_task(run.plan(), data=table.read() if table else None)) as task:
            return feed_response(**_shown(task, champion))
    except Exception as error:  # A task from another package can raise anything.
        logger.exception("Run %d could not be replayed", run.pk)
        return feed_response(problem=f"The task could not show this champion: {error}")


def _may_plot(request: HttpRequest, table: Dataset) -> bool:
    """A surface shows the table's rows, which sharing an experiment does not share."""
    is_readable = readable(Dataset, request.user).filter(pk=table.pk).exists()
    return is_readable and table.size <= LARGEST_TABLE


def _shown(task: Task, champion: neatcore.Champion) -> dict[str, Any]:
    if replay := task.replay(champion.network()):
        return {
            "figures": {"episode": episode_figure(replay)},
            "replay": vars(replay) | {"nodes": [node.id for node in champion.nodes]},
        }
    if has_surface(champion) and (examples := task.examples()):
        return {"figures": {"surface": surface_figure(champion, *examples)}}
    return {}


def _champion(run: Run, generation: int) -> neatcore.Champion:
    stored = run.champion_in(generation)
    if not stored:
        raise Http404("There was no champion in that generation.")
    return stored.load()
