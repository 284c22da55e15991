"""A run's champions, and putting one to work."""

from contextlib import closing
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404
from ninja import Field, File, Form, Router, Schema, UploadedFile
from pydantic import FiniteFloat, Json, JsonValue

import neatcore
from neatcore import tables
from neatcore.tasks import Replay
from webapp.api.auth import Request
from webapp.api.datasets import content_of
from webapp.api.runs import readable_run
from webapp.api.schemas import Input, paged
from webapp.experiments.models import Run

router = Router(tags=["Champions"])


class Improvement(Schema):
    generation: int
    fitness: float | None


class Observations(Input):
    observations: list[list[FiniteFloat | str | None]] = Field(max_length=10_000)
    """Raw values in the order of the champion's inputs. A recurrent network sees a sequence."""


class Reading(Input):
    options: Json[dict[str, JsonValue]] | None = None
    """How to read the file, as JSON, such as `{"decimal": "comma"}`."""


class Answers(Schema):
    answers: list[Any]


class Prediction(Schema):
    answers: dict[str, list[Any]] = Field(description="The new columns, with a value for each row.")
    notes: list[str] = Field(description="Missing values, new labels and the like.")


def _champion(run: Run, generation: int | None) -> neatcore.Champion:
    if not (stored := run.champion_in(generation)):
        raise Http404("This run had no champion yet.")
    return stored.load()


@router.get("/runs/{int:pk}/champions", response=list[Improvement])
@paged
def list_champions(request: Request, pk: int) -> Any:
    """The generations in which the champion changed."""
    return readable_run(request, pk).champions.values("generation", "fitness")


@router.get("/runs/{int:pk}/champion", response=neatcore.Champion)
def get_champion(request: Request, pk: int, generation: int | None = None) -> neatcore.Champion:
    """The champion file: the latest, or the one that held in `generation`."""
    return _champion(readable_run(request, pk), generation)


@router.post("/runs/{int:pk}/predict", response=Answers)
def predict(request: Request, pk: int, body: Observations, generation: int | None = None) -> Any:
    """The champion's answer to each observation: a label, a number or an action."""
    champion = _champion(readable_run(request, pk), generation)
    try:
        return {"answers": [champion.predict(values) for values in body.observations]}
    except ValueError as error:
        raise ValidationError({"observations": str(error)}) from None


@router.post("/runs/{int:pk}/predict-table", response=Prediction)
def predict_table(
    request: Request, pk: int, file: File[UploadedFile], fields: Form[Reading]
) -> Any:
    """Answers for each row of a file, whose columns are matched by name. Nothing is stored."""
    champion = _champion(readable_run(request, pk), None)
    options = tables.FileOptions.parse(fields.options or {})
    return tables.predict_table(champion, content_of(file), options)


@router.get("/runs/{int:pk}/replay", response=Replay)
def replay(request: Request, pk: int, generation: int | None = None) -> Replay:
    """One episode of a pole balancer's or an environment's champion, step by step."""
    run = readable_run(request, pk)
    champion = _champion(run, generation)
    if not run.experiment.dataset_id:
        with closing(neatcore.build_task(run.plan())) as task:
            if episode := task.replay(champion.network()):
                return episode
    raise ValidationError("This task has no episodes to replay.")
