"""The one check of what the browser and the API may launch."""

from collections.abc import Mapping
from typing import Any, NoReturn

import neatcore
from neatcore.problems import unknown
from neatcore.tasks import gym, registered_tasks, registry
from webapp.accounts.access import readable
from webapp.accounts.models import LabPolicy, User
from webapp.datasets.models import Dataset
from webapp.datasets.services import launch_options

TABLE_TASK = registry.TABLE


def check_spec(
    person: User, data: Mapping[str, Any] | neatcore.Spec, dataset: Dataset | None = None
) -> neatcore.Spec:
    """Parse a spec that came from a user, or raise `SpecError`.

    Use this in place of `Spec.parse`, which would import the module or open the path that a task's
    name points to.
    """
    fields = dict(data) if isinstance(data, Mapping) else data.model_dump(mode="json")
    task = fields.get("task")
    if task == TABLE_TASK:
        fields["options"] = _table_options(person, dataset, fields)
    elif dataset:
        _refuse("dataset", f"Only the task {TABLE_TASK!r} takes a table.")
    elif isinstance(task, str):
        _check_task(task)
    return neatcore.Spec.parse(fields)


def _check_task(task: str) -> None:
    registered = registered_tasks()
    if task.startswith(gym.PREFIX):
        allowed = LabPolicy.current().allowed_environments
        if task.removeprefix(gym.PREFIX) not in allowed:
            choices = ", ".join(allowed) or "none"
            _refuse("task", f"The administrator allows these environments only: {choices}.")
    elif task not in registered:
        _refuse("task", unknown("task", task[:200], registered))


def _table_options(person: User, dataset: Dataset | None, fields: dict[str, Any]) -> Any:
    if not (dataset and readable(Dataset, person).filter(pk=dataset.pk, retired=False).exists()):
        _refuse("dataset", "Choose one of the tables that you can read.")
    options, settings = fields.get("options", {}), fields.get("settings", {})
    if not (isinstance(options, dict) and isinstance(settings, dict)):
        return options
    # An option may also be given among the settings, and the table's own must not hide it.
    return {k: v for k, v in launch_options(dataset).items() if k not in settings} | options


def _refuse(field: str, message: str) -> NoReturn:
    raise neatcore.SpecError([neatcore.Problem((field,), message)])
