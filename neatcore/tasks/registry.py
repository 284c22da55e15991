"""Finding a task by its name."""

from pkgutil import resolve_name

from neatcore.problems import unknown
from neatcore.tasks.base import Task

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
    """The tasks that anyone may launch by name."""
    return {name: find_task(name) for name in _BUILT_IN}


def find_task(name: str) -> type[Task]:
    """The task's class, or a ValueError that says why there is none."""
    if name in _BUILT_IN:
        return resolve_name(f"neatcore.tasks.{_BUILT_IN[name]}")
    raise ValueError(unknown("task", name, _BUILT_IN))
