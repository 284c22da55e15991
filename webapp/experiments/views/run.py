"""The run page, and the feed that keeps it live."""

import math
import time
from typing import Any, NamedTuple

from django.db.models import Max, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

import neatcore
from neatcore.tasks import Task, find_task
from webapp.accounts.access import get_readable, readable
from webapp.charts.crowd import in_turn, shared
from webapp.charts.feed import feed_response
from webapp.charts.figures import Figure
from webapp.charts.run_curves import fitness_figure, size_figure
from webapp.charts.species_picture import species_figure
from webapp.experiments import samples
from webapp.experiments.forms.knobs import as_text, knobs_of
from webapp.experiments.models import UNFINISHED, Generation, Run, Status
from webapp.workers.queue import queue_position
from webapp.workers.roster import roster

POINTS = 600
"""In a curve that is sent whole. It is sent whole again once additions have doubled them."""
FEWEST_ADDED_POINTS = 8
MOST_SPECIES = 100
# The species picture cannot be appended to and costs ten times the rest of a poll, so it is sent
# again only after the run has grown by this factor, or after this long.
PICTURE_GROWTH = 1.25
PICTURE_SECONDS = 5


class Cursor(NamedTuple):
    """What a page has been sent."""

    generation: int = 0
    points: int = 0
    pictured: int = 0
    """The last generation in its species picture."""
    pictured_at: int = 0
    stage: int = 0
    """Of the run, when the page's head was last sent."""

    @classmethod
    def parse(cls, text: str) -> Cursor:
        try:
            return cls._make(map(int, text[:50].split("-")))
        except TypeError, ValueError:
            return cls()

    def __str__(self) -> str:
        return "-".join(map(str, self))

    def needs_picture(self, generations: int) -> bool:
        is_old = time.time() - self.pictured_at > PICTURE_SECONDS
        has_grown = generations > PICTURE_GROWTH * self.pictured
        return has_grown or (is_old and generations != self.pictured)


class SpeciesNews(NamedTuple):
    generations: int
    picture: Figure
    table: str


def get_run(request: HttpRequest, pk: int) -> Run:
    runs = Run.objects.select_related("experiment__owner", "variant")
    return get_readable(runs, request.user, pk=pk)


def task_of(run: Run) -> type[Task]:
    """The run's kind of task; the bare protocol if its package has since been removed."""
    try:
        return find_task(run.experiment.task)
    except ValueError:
        return Task


@require_safe
def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    return render(request, "experiments/run.html", _context(run) | _lasting(request, run))


@require_safe
@in_turn
def run_feed(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    live = run.status in UNFINISHED
    cursor = Cursor.parse(request.GET.get("cursor", "")) if live else Cursor()
    fragments, cursor = _fragments(request, run, cursor)
    history, cursor = _history(run, cursor)
    if cursor.needs_picture(run.generations):
        species = _species_for_all(run) if run.status == Status.RUNNING else _species(run)
        history["species"], fragments["species_table"] = species.picture, species.table
        cursor = cursor._replace(pictured=species.generations, pictured_at=int(time.time()))
    return feed_response(
        fragments=fragments,
        live=live,
        cursor=str(cursor),
        active=run.is_active,
        generations=run.generations,
        **history,
    )


@require_safe
def species_zoom(request: HttpRequest, pk: int, after: int, last: int) -> HttpResponse:
    run = get_run(request, pk)
    last = min(last, run.generations)
    return feed_response(figures={"species": _species_picture(run, min(after, last), last)})


def _fragments(request: HttpRequest, run: Run, cursor: Cursor) -> tuple[dict[str, str], Cursor]:
    """The run's figures and, if it has reached another stage, all that depends on that."""
    context, parts, stage = _context(run), ["summary"], _stage(run)
    if stage != cursor.stage:
        context |= _lasting(request, run)
        parts += ["head", "task_panels", "settings"]
    fragments: dict[str, str] = {
        part: render_to_string(f"experiments/run/{part}.html", context, request) for part in parts
    }
    return fragments, cursor._replace(stage=stage)


def _species_for_all(run: Run) -> SpeciesNews:
    """Shared by a running run's viewers, until it has grown."""
    size = int(math.log(run.generations or 1, PICTURE_GROWTH))
    return shared(("species", run.pk, size), PICTURE_SECONDS / 2, lambda: _species(run))


def _species(run: Run) -> SpeciesNews:
    champion = run.champion
    context = {
        "run": run,
        "champion": champion and champion.load(),
        "species": samples.latest_species(run, MOST_SPECIES),
        "species_count": run.species.count(),
    }
    table = render_to_string("experiments/run/species_table.html", context)
    return SpeciesNews(run.generations, _species_picture(run, 0, run.generations), table)


def _species_picture(run: Run, after: int, last: int) -> Figure:
    rows = samples.species(run, after, last)
    return species_figure(rows, samples.fitness_spread(run), _traits(run).minimise)


def _traits(run: Run) -> neatcore.Traits:
    task = task_of(run)
    return task.declare(task.Options.model_construct(**run.variant.options))


def _history(run: Run, cursor: Cursor) -> tuple[dict[str, Any], Cursor]:
    """The curves and champions that the page lacks, for it to append."""
    if cursor.generation == run.generations:
        return {}, cursor
    # After a crash, a run goes back to its checkpoint.
    if cursor.points > 2 * POINTS or cursor.generation > run.generations:
        cursor = Cursor()
    after = cursor.generation
    share = POINTS * (run.generations - after) // max(run.generations, 1)
    rows = samples.curves(run, after, max(share, FEWEST_ADDED_POINTS))
    first_mean = run.history.values_list("mean", flat=True).first()
    champions = run.champions.filter(generation__gt=after, generation__lte=run.generations)
    history = {
        "after": after,
        "curves": {
            "fitness": fitness_figure(rows, first_mean, run.fitness),
            "size": size_figure(rows),
        },
        "champions": list(champions.values_list("generation", flat=True)),
    }
    return history, cursor._replace(generation=run.generations, points=cursor.points + len(rows))


def _stage(run: Run) -> int:
    """From 1, a number for all that decides which controls the run has."""
    return 1 + 2 * Status.values.index(run.status) + bool(run.generations)


def _lasting(request: HttpRequest, run: Run) -> dict[str, Any]:
    """The run's relatives and settings, which a poll need not send again."""
    # With ORDER BY and LIMIT, PostgreSQL would walk every run of the lab in search of a sibling.
    siblings = run.experiment.runs.aggregate(
        previous=Max("pk", filter=Q(pk__lt=run.pk)), next=Min("pk", filter=Q(pk__gt=run.pk))
    )
    return siblings | {
        "parent": run.parent_id and readable(Run, request.user).filter(pk=run.parent_id).first(),
        "settings": _described(run),
    }


def _context(run: Run) -> dict[str, Any]:
    task, traits = task_of(run), _traits(run)
    latest = Generation.objects.filter(run=run, generation=run.generations)
    return {
        "run": run,
        "experiment": run.experiment,
        "task": {"title": task.title, "summary": task.summary, "fitness_help": task.fitness_help},
        "replays": task.replay is not Task.replay,
        "solvable": traits.solvable,
        "minimise": traits.minimise,
        "method": neatcore.METHODS.get(run.variant.method),
        "latest": latest.values("population", "species", "non_finite").first(),
        "position": queue_position(run),
        "roster": roster() if run.is_active else None,
    }


def _described(run: Run) -> list[tuple[str, str, str]]:
    """The title, meaning and value of each task option and setting."""
    knobs = {**knobs_of(task_of(run).Options), **knobs_of(neatcore.Settings)}
    values = run.variant.options | run.variant.settings
    return [
        (knob.title, knob.description, as_text(values[name]))
        for name, knob in knobs.items()
        if values.get(name, "") not in ("", [])
    ]
