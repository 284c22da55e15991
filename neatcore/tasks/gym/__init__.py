"""Gymnasium's environments as tasks. This file alone can be imported without the `gym` extra."""

from collections.abc import Iterable
from importlib.util import find_spec

from neatcore.tasks.base import Task

PREFIX = "gym:"


def available(environments: Iterable[str]) -> list[str]:
    """These ids, or none if Gymnasium is not installed."""
    return list(environments) if find_spec("gymnasium") else []


def environment_task(environment: str) -> type[Task]:
    """The task for an id, or a ValueError that says why there is none."""
    if not available([environment]):
        raise ValueError(
            "Gymnasium is not installed. In NEAT Lab's folder, run: pip install '.[gym]'"
        )
    from neatcore.tasks.gym.task import task_for

    return task_for(environment)
