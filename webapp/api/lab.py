"""What the lab offers, and what it is doing."""

from typing import Any

from ninja import Field, Router, Schema

import neatcore
from neatcore.tasks import find_task
from webapp.api.auth import Request
from webapp.api.schemas import paged
from webapp.experiments.forms.offers import offers
from webapp.experiments.services import TABLE_TASK
from webapp.workers.queue import queue_places
from webapp.workers.roster import roster

router = Router(tags=["The lab"])


class Offer(Schema):
    name: str
    title: str
    summary: str


class Task(Offer):
    options: dict[str, Any] = Field(description="A JSON schema of its options.")


class LabStatus(Schema):
    workers: int = Field(description="Those that are ready for runs.")
    busy_workers: int
    waiting_experiments: int
    notice: str = Field(description="Why nothing can start just now; empty if it can.")


@router.get("/status", response=LabStatus)
def get_status(request: Request) -> LabStatus:
    workers = roster()
    return LabStatus(
        workers=workers.ready,
        busy_workers=len(workers.busy),
        waiting_experiments=len(queue_places()),
        notice=workers.notice,
    )


@router.get("/tasks", response=list[Task])
@paged
def list_tasks(request: Request) -> Any:
    """Every task that you may launch here."""
    offered = offers(request.auth)
    names = [*(offer.task for offer in offered["tasks"] + offered["environments"]), TABLE_TASK]
    tasks = {name: find_task(name) for name in names}
    return [
        Task(name=name, title=t.title, summary=t.summary, options=t.Options.model_json_schema())
        for name, t in tasks.items()
    ]


@router.get("/methods", response=list[Offer])
@paged
def list_methods(request: Request) -> Any:
    return [Offer(name=n, title=m.title, summary=m.summary) for n, m in neatcore.METHODS.items()]


@router.get("/settings")
def describe_settings(request: Request) -> dict[str, Any]:
    """A JSON schema of a spec's `settings`, each with its meaning, range and default."""
    return neatcore.Settings.model_json_schema()
