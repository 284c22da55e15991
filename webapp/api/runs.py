"""Runs, and what each leaves behind: generations and species."""

from datetime import datetime
from typing import Any

from ninja import Field, ModelSchema, Router, Schema, Status
from pydantic import JsonValue

import neatcore
from webapp.accounts import access
from webapp.api.auth import Request
from webapp.api.schemas import Input, paged
from webapp.experiments import models, services
from webapp.workers.queue import queue_position

router = Router(tags=["Runs"])


class Run(Schema):
    id: int
    experiment: int = Field(alias="experiment_id")
    variant: str = Field(alias="variant.name")
    status: models.Status
    error: str = Field(alias="cause", description="Why it failed.")
    seed: int
    fold: int | None
    solved: bool
    evaluations: int
    evaluations_to_solve: int | None
    generations: int
    seconds: float = Field(description="Evolution alone.")
    fitness: float | None
    test_score: float | None
    inputs_used: list[str]
    hidden_nodes: int | None
    links: int | None
    success_tests: int
    non_finite: int
    details: dict[str, Any] = Field(description="The task's own figures.")


class RunDetail(Run):
    method: str = Field(alias="variant.method")
    settings: dict[str, Any] = Field(alias="variant.settings")
    options: dict[str, Any] = Field(alias="variant.options")
    progress: float = Field(description="The share of its budget that is spent.")
    queue_position: int | None
    started_at: datetime | None
    ended_at: datetime | None
    parent: int | None = Field(alias="parent_id", description="The run that it was forked from.")
    forked_at: int | None
    features: list[neatcore.FeatureMeasures]
    improvements: list[tuple[int, float]] = Field(description="(evaluations, best fitness) pairs.")
    engine: str
    processor: str

    @staticmethod
    def resolve_queue_position(run: models.Run) -> int | None:
        return queue_position(run)


class Generation(ModelSchema):
    class Meta:
        model = models.Generation
        exclude = ["pk", "run", "packed_species"]


class Species(ModelSchema):
    class Meta:
        model = models.Species
        exclude = ["pk", "run"]


class Extension(Input):
    generations: int
    """How many more."""
    launch_key: str = ""


class Fork(Input):
    settings: dict[str, JsonValue] = {}
    """The settings to change."""
    name: str = ""
    launch_key: str = ""


def readable_run(request: Request, pk: int) -> models.Run:
    return access.get_readable(models.Run, request.auth, pk=pk)


@router.get("/experiments/{int:pk}/runs", response=list[Run])
@paged
def list_runs(request: Request, pk: int, status: models.Status | None = None) -> Any:
    """By variant, seed and fold, with the fields of `neatlab run --json`."""
    runs = access.get_readable(models.Experiment, request.auth, pk=pk).runs
    listed = runs.select_related("variant").defer("features", "improvements")
    chosen = listed.filter(status=status) if status else listed
    return chosen.order_by("variant", "seed", "fold")


@router.get("/runs/{int:pk}", response=RunDetail)
def get_run(request: Request, pk: int) -> models.Run:
    return readable_run(request, pk)


@router.get("/runs/{int:pk}/generations", response=list[Generation])
@paged
def list_generations(request: Request, pk: int, after: int = -1) -> Any:
    """The run's history. To follow a live run, give the last generation seen as `after`."""
    return readable_run(request, pk).history.filter(generation__gt=after).defer("packed_species")


@router.get("/runs/{int:pk}/species", response=list[Species])
@paged
def list_species(request: Request, pk: int) -> Any:
    """One item for each species' lifetime."""
    return readable_run(request, pk).species.all()


@router.post("/runs/{int:pk}/extend", response=RunDetail)
def extend_run(request: Request, pk: int, body: Extension) -> models.Run:
    """Let a finished run go on. One of several goes on as a fork, which is the run returned."""
    run = access.get_changeable(models.Run, request.auth, pk=pk)
    return services.extend(run, body.generations, launch_key=body.launch_key)


@router.post("/runs/{int:pk}/fork", response={201: RunDetail})
def fork_run(request: Request, pk: int, body: Fork) -> Status:
    """Start an experiment of your own from the run's latest checkpoint, and return its run."""
    run = readable_run(request, pk)
    return Status(
        201,
        services.fork(run, request.auth, body.settings, name=body.name, launch_key=body.launch_key),
    )
