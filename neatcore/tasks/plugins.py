"""Tasks from outside this package: installed ones, and those named as `module:name`."""

import logging
import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from pathlib import Path
from pkgutil import resolve_name

from neatcore.tasks.base import Task

GROUP = "neatlab.tasks"

logger = logging.getLogger(__name__)


@cache
def installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=GROUP)}


@cache
def working() -> dict[str, type[Task]]:
    """One broken package must not take the others, or the launch form, down with it."""
    tasks = {}
    for name in sorted(installed()):
        try:
            tasks[name] = load_installed(name)
        except ValueError as error:
            logger.warning("%s", error)
    return tasks


def load_installed(name: str) -> type[Task]:
    point = installed()[name]
    return _as_task(name, _import(name, f"{point.module}:{point.attr}"))


@cache
def load_named(name: str) -> type[Task]:
    """A task's class or a fitness function. The module may lie in the working folder."""
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    return _as_task(name, _import(name, name))


def _import(name: str, address: str) -> object:
    try:
        return resolve_name(address)
    except Exception as error:  # Importing runs the user's code, which can raise anything.
        raise ValueError(f"Cannot load task {name!r}: {type(error).__name__}: {error}") from error


def _as_task(name: str, found: object) -> type[Task]:
    if isinstance(found, type) and issubclass(found, Task):
        if isabstract(found):
            missing = ", ".join(sorted(found.__abstractmethods__))
            raise ValueError(f"Task {name!r} does not define {missing}.")
        return found
    if isinstance(found, type) or not callable(found):
        raise ValueError(f"Task {name!r} must be a subclass of Task or a fitness function.")
    from neatcore.tasks.function import FunctionTask

    return FunctionTask.of(found)
