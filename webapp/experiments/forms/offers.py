"""The tasks that a person may launch: those registered, their tables and allowed environments."""

from dataclasses import dataclass

from neatcore.tasks import registered_tasks
from neatcore.tasks.gym import available
from webapp.accounts.access import readable
from webapp.accounts.models import LabPolicy, User
from webapp.datasets.models import Dataset
from webapp.experiments.services import TABLE_TASK

ENVIRONMENTS = {
    "Acrobot-v1": "Swing the tip of a two-jointed pendulum above a line.",
    "CartPole-v1": "Keep a pole upright on a cart for 500 steps.",
    "LunarLander-v3": "Land a craft between two flags with three engines.",
    "MountainCar-v0": "Rock a weak car out of a valley, pushing left or right.",
    "MountainCarContinuous-v0": "Rock a weak car out of a valley, with as little force as will do.",
    "Pendulum-v1": "Swing a pendulum up, and hold it there.",
}


@dataclass(frozen=True)
class Offer:
    task: str
    title: str
    summary: str = ""
    dataset: Dataset | None = None

    @property
    def key(self) -> str:
        return offer_key(self.task, self.dataset.pk if self.dataset else None)


def offer_key(task: str, dataset: int | str | None) -> str:
    return f"{task}:{dataset}" if dataset else task


def offers(person: User) -> dict[str, list[Offer]]:
    tables = readable(Dataset, person).filter(retired=False).select_related("owner")
    environments = available(LabPolicy.current().allowed_environments)
    return {
        "tasks": [
            Offer(name, task.title or name, task.summary)
            for name, task in registered_tasks().items()
        ],
        "tables": [
            Offer(TABLE_TASK, table.name, f"{table.filename}, from {table.owner}", table)
            for table in tables.defer("preview")
        ],
        "environments": [
            Offer(f"gym:{name}", name, ENVIRONMENTS.get(name, "")) for name in environments
        ],
    }
