"""Finding a task by its name."""

import os
import re
from pkgutil import resolve_name

from neatcore.problems import unknown
from neatcore.tasks import gym, plugins
from neatcore.tasks.base import Task

TABLE = "table"
"""The table task's name when the caller supplies the file's bytes instead of a path."""

_BUILT_IN = {
    "xor": "xor:Xor",
    "single-pole": "single_pole:SinglePole",
    "double-pole": "double_pole:DoublePole",
    "double-pole-no-velocity": "double_pole:DoublePoleNoVelocity",
    "noisy-xor": "generated:NoisyXor",
    "spirals": "generated:Spirals",
    "monks": "generated:Monks",
    "parity": "logic:Parity",
    "multiplexer": "logic:Multiplexer",
}


def registered_tasks() -> dict[str, type[Task]]:
    """The tasks that anyone may launch by name: ours, then those of installed packages."""
    built_in = {name: find_task(name) for name in _BUILT_IN}
    others = {n: task for n, task in plugins.working().items() if n not in (*built_in, TABLE)}
    return built_in | others


def is_built_in(name: str) -> bool:
    return name in _BUILT_IN


def find_task(name: str) -> type[Task]:
    """The task's class, or a ValueError that says why there is none.

    This imports the module of a `module:name`, so a server must check a user's name first.
    """
    if name in _BUILT_IN:
        return resolve_name(f"neatcore.tasks.{_BUILT_IN[name]}")
    if name.startswith(gym.PREFIX):
        return gym.environment_task(name.removeprefix(gym.PREFIX))
    if name != TABLE and name in plugins.installed():
        return plugins.load_installed(name)
    if re.fullmatch(r"[\w.]{2,}:[\w.]+|\w:\w+", name) and not _is_file(name):
        return plugins.load_named(name)
    if name == TABLE or re.search(r"[/\\]|\.\w+$", name) or _is_file(name):
        return resolve_name("neatcore.tasks.table:TableTask")
    raise ValueError(unknown("task", name, [*_BUILT_IN, *plugins.installed()]))


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (Path.is_file raises on an overlong name)
