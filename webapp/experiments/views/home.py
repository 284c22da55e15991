"""Home: what is running, what waits, what has ended, and where to begin."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from webapp.accounts.access import can_create, readable
from webapp.charts.crowd import in_turn, shared
from webapp.charts.feed import feed_response
from webapp.charts.run_curves import sparkline
from webapp.experiments import samples
from webapp.experiments.models import ACTIVE, Experiment, Run, Status
from webapp.experiments.results.grid import squares_to_scale
from webapp.experiments.results.headlines import headlines
from webapp.workers.queue import queue_places
from webapp.workers.roster import roster

MOST_ACTIVE = 24
MOST_RECENT = 10
MOST_CHAMPIONS = 3
MOST_LINKS = 500  # in a champion that is shown small
SPARKLINE_POINTS = 40
SHARED_SECONDS = 1


class Starter(NamedTuple):
    picture: str
    title: str
    summary: str
    fields: dict[str, str]
    """What it sends to the launch form."""


STARTERS = [
    Starter(
        "poles",
        "Balance two poles",
        "Evolve a network that keeps two poles upright on one cart, then watch it at work.",
        # The default method is done in so few generations that there would be little to watch.
        {"task": "double-pole", "method": "neat"},
    ),
    Starter(
        "xor",
        "Grow a hidden node",
        "No network can solve XOR with its first links alone. See evolution add what is missing.",
        {"task": "xor", "method": "neat"},
    ),
    Starter(
        "compare",
        "Race three methods",
        "Which balances two poles soonest? Run each on 30 seeds, with a statistical test.",
        {
            "task": "double-pole",
            "name": "Three methods on the double pole",
            "runs": "30",
            "sweep-1-key": "method",
            "sweep-1-value": "neat, nonmating, adaptive",
        },
    ),
]


class Shown(NamedTuple):
    """The ids of the experiments that one person's board lists."""

    active: list[int]
    recent: list[int]


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "experiments/home.html", _board(_shown(request)) | _personal(request))


@require_safe
@in_turn
def home_feed(request: HttpRequest) -> HttpResponse:
    """People who may see the same experiments share one board, as a class mostly does."""
    shown = _shown(request)
    board = shared(("home", shown), SHARED_SECONDS, lambda: _board(shown))
    html = render_to_string("experiments/home/board.html", board | _personal(request), request)
    return feed_response(fragments={"board": html}, live=True)


def _shown(request: HttpRequest) -> Shown:
    active = list(readable(Experiment.objects.active(), request.user).values_list("pk", flat=True))
    others = readable(Experiment, request.user).exclude(pk__in=active)
    return Shown(active, list(others.values_list("pk", flat=True)[:MOST_RECENT]))


def _personal(request: HttpRequest) -> dict[str, Any]:
    return {"starters": STARTERS if can_create(request.user) else []}


def _board(shown: Shown) -> dict[str, Any]:
    """The part of the page that is the same for all who are shown these experiments."""
    activity = render_to_string("experiments/home/activity.html", _activity(shown))
    return {"activity": activity, "shown": shown}


def _activity(shown: Shown) -> dict[str, Any]:
    active_ids, recent_ids = shown
    under_way = Run.objects.filter(experiment__in=active_ids, status__in=ACTIVE)
    listed = Experiment.objects.with_counts().select_related("owner")
    places = queue_places()
    # A run that takes turns with others counts as running, instead of flitting to the queue.
    begun_runs = under_way.filter(started_at__isnull=False).select_related("variant")
    running = {run.experiment_id: run for run in begun_runs}
    # Those that have begun come first, then the rest as the queue has them.
    order = sorted(active_ids, key=lambda pk: (pk not in running, places.get(pk, 0), pk))
    found = listed.in_bulk([*order[:MOST_ACTIVE], *recent_ids])
    active = [found[pk] for pk in order[:MOST_ACTIVE] if pk in found]
    begun = [each for each in active if each.pk in running or each.ended_count]
    return {
        "running": list(_tiles(sorted(begun, key=lambda each: each.pk), running)),
        "queue": [(places.get(each.pk, 1), each) for each in active if each not in begun],
        "unlisted": len(order[MOST_ACTIVE:]),
        "champions": _champions(recent_ids),
        "recent": headlines([found[pk] for pk in recent_ids if pk in found]),
        "roster": roster(),
    }


def _champions(experiment_ids: list[int]) -> list[Run]:
    """One finished run of each of the newest experiments, and a solved one if there is any."""
    finished = Run.objects.filter(experiment=OuterRef("pk"), status=Status.FINISHED)
    chosen = Subquery(finished.order_by("-solved").values("pk")[:1])
    ids = Experiment.objects.filter(pk__in=experiment_ids).annotate(run=chosen).values("run")
    runs = Run.objects.filter(pk__in=ids, links__lte=MOST_LINKS).select_related("experiment")
    return list(runs.order_by("-experiment_id")[:MOST_CHAMPIONS])


def _tiles(experiments: list[Experiment], running: dict[int, Run]) -> Iterator[dict[str, Any]]:
    runs = [running.get(experiment.pk) for experiment in experiments]
    curves = samples.best_so_far([run for run in runs if run], SPARKLINE_POINTS)
    for experiment, run in zip(experiments, runs, strict=True):
        ended = experiment.ended_count + (run.progress if run else 0)
        yield {
            "experiment": experiment,
            "run": run,
            "done": min(1, ended / max(experiment.run_count, 1)),
            "curve": sparkline(curves[run.pk]) if run else "",
            "squares": squares_to_scale(experiment),
        }
