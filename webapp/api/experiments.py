"""Launching, finding, reading, changing and deleting experiments."""

from typing import Any

from ninja import Field, Query, Router, Schema, Status

import neatcore
from webapp.accounts import access, sharing
from webapp.accounts.models import Visibility
from webapp.api.auth import Request
from webapp.api.launching import LaunchBody, split_launch
from webapp.api.owned import OwnedThing, add_link_calls
from webapp.api.schemas import Input, Text, paged
from webapp.experiments import models, services
from webapp.experiments.listing import SORTS, search
from webapp.workers.queue import queue_places

router = Router(tags=["Experiments"])


class Experiment(OwnedThing):
    task: str
    dataset: int | None = Field(alias="dataset_id")
    status: models.Status
    is_active: bool = Field(description="Whether any run is still queued or running.")
    run_count: int
    solved_count: int
    counts: dict[str, int] = Field(description="Runs by status. Crashed ones are `failed`.")
    tags: list[str]
    notes: str

    @staticmethod
    def resolve_tags(experiment: models.Experiment) -> list[str]:
        return [tag.name for tag in experiment.tags.all()]


class ExperimentDetail(Experiment):
    spec: neatcore.Spec
    parent: int | None = Field(alias="parent_id", description="What it is a clone or a fork of.")
    reproduction: str
    queue_place: int | None

    @staticmethod
    def resolve_queue_place(experiment: models.Experiment) -> int | None:
        return queue_places().get(experiment.pk) if experiment.counts["queued"] else None


class Estimate(Schema):
    runs: int
    seconds: float = Field(description="Rough, on one core, if every run uses its whole budget.")
    memory: float = Field(description="Bytes for the largest run, roughly.")


class Search(Schema):
    text: Text = Field("", description="Words in the name, notes, tags, task, owner or table.")
    status: models.Status | None = None
    task: Text = ""
    tag: Text = ""
    owner: Text = Field("", description="A username.")
    sort: str = Field(
        "-launched", pattern=f"^-?({'|'.join(SORTS)})$", description="A leading `-` descends."
    )


class Change(Input):
    name: str = ""
    notes: str = ""
    tags: list[str] = []
    visibility: Visibility = Visibility.LAB


class Seeds(Input):
    count: int


def detail(request: Request, pk: int) -> models.Experiment:
    return access.get_readable(models.Experiment.objects.with_counts(), request.auth, pk=pk)


@router.post("/experiments", response={201: ExperimentDetail})
def launch(request: Request, body: LaunchBody) -> Status:
    """Queue the runs of a spec. Poll the experiment until `is_active` is false."""
    fields, spec, dataset = split_launch(request, body)
    experiment = services.launch(
        request.auth,
        spec,
        dataset=dataset,
        visibility=fields.visibility or "",
        launch_key=fields.launch_key,
    )
    return Status(201, detail(request, experiment.pk))


@router.post("/estimate", response=Estimate)
def estimate(request: Request, body: LaunchBody) -> Any:
    """Check a launch and say what it would cost, without launching."""
    _, spec, dataset = split_launch(request, body)
    return neatcore.estimate(services.check_spec(request.auth, spec, dataset))


@router.get("/experiments", response=list[Experiment])
@paged
def list_experiments(request: Request, filters: Query[Search]) -> Any:
    """Those that you may read."""
    readable: Any = access.readable(models.Experiment, request.auth)
    found = search(readable, **filters.model_dump(exclude_none=True))
    return found.select_related("owner").prefetch_related("tags")


@router.get("/experiments/{int:pk}", response=ExperimentDetail)
def get_experiment(request: Request, pk: int) -> models.Experiment:
    return detail(request, pk)


@router.patch("/experiments/{int:pk}", response=ExperimentDetail)
def change_experiment(request: Request, pk: int, body: Change) -> models.Experiment:
    """Only the fields that you send change."""
    experiment = access.get_changeable(models.Experiment, request.auth, pk=pk)
    services.annotate(experiment, **body.model_dump(exclude_unset=True, exclude={"visibility"}))
    if "visibility" in body.given():
        sharing.set_visibility(experiment, body.visibility)
    return detail(request, pk)


@router.delete("/experiments/{int:pk}", response={204: None})
def delete_experiment(request: Request, pk: int) -> Status:
    """At once and for good, with its runs. Its clones and forks live on."""
    services.delete(access.get_changeable(models.Experiment, request.auth, pk=pk))
    return Status(204, None)


@router.post("/experiments/{int:pk}/seeds", response=ExperimentDetail)
def add_seeds(request: Request, pk: int, body: Seeds) -> models.Experiment:
    """Give every variant more seeds, following on from the last."""
    services.add_seeds(access.get_changeable(models.Experiment, request.auth, pk=pk), body.count)
    return detail(request, pk)


@router.post("/experiments/{int:pk}/clone", response={201: ExperimentDetail})
def clone_experiment(request: Request, pk: int, launch_key: str = "") -> Status:
    """Launch the same spec again, as yours."""
    source = access.get_readable(models.Experiment, request.auth, pk=pk)
    clone = services.clone(source, request.auth, launch_key=launch_key)
    return Status(201, detail(request, clone.pk))


add_link_calls(router, models.Experiment.objects.all())
