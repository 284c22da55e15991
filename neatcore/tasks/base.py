"""The Task protocol. A task needs an `interface` and `evaluate`; the rest has defaults."""

from __future__ import annotations  # Or `inspect.signature` would need the lazy imports.

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, get_args

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from neatcore.interface import Interface
from neatcore.traits import Traits

if TYPE_CHECKING:
    from neatcore.network.network import Network, Networks


class TaskOptions(BaseModel):
    """A task's options. Give each field a title, a description and bounds: forms show them."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _reads_none(cls, value: Any, info: ValidationInfo) -> Any:
        """Neither TOML nor a command line has a null."""
        optional = type(None) in get_args(cls.model_fields[str(info.field_name)].annotation)
        return None if optional and isinstance(value, str) and value == "none" else value


@dataclass(frozen=True)
class Context:
    """The run that a task is built for."""

    name: str = ""
    """The task as the user named it, such as `gym:CartPole-v1` or the path of a table."""
    seed: int = 0
    fold: int | None = None
    folds: int | None = None
    threads: int = 1
    """Cores that the task may use. Results must not depend on it."""
    data: bytes | None = None
    """The content of the task's file, where the caller holds it instead of a path."""


class Scores(NamedTuple):
    fitness: np.ndarray
    passed: np.ndarray | None = None
    """Which networks met the goal, if scoring shows that anyway. Only these are tested."""


@dataclass(frozen=True)
class Verdict:
    solved: bool
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Assessment:
    test_score: float | None = None
    details: dict[str, Any] = field(default_factory=dict)
    """Strict JSON."""


@dataclass(frozen=True)
class Replay:
    """One episode, step by step."""

    scene: str
    """What can draw it, such as `cart-poles`."""
    seconds_per_step: float
    names: list[str]
    """The columns of `states`, with units."""
    states: list[list[float]]
    actions: list[Any]
    activity: list[list[float]]
    """The value of each node, in the order of `Champion.nodes`."""
    details: dict[str, Any] = field(default_factory=dict)


class Task(ABC):
    """Building a task from the same options and context must give the same task.

    A task keeps no state between calls: a resumed run builds a new one.
    """

    title: ClassVar[str] = ""
    summary: ClassVar[str] = ""
    fitness_help: ClassVar[str] = ""
    """What the fitness measures, in a sentence."""
    Options: ClassVar[type[TaskOptions]] = TaskOptions
    declares: ClassVar[Traits] = Traits(solvable=False)
    fresh_data: ClassVar[bool] = False
    """Each seed draws a table of its own, so that seeds are independent samples."""

    interface: Interface
    relevant_inputs: list[str] | None = None
    validation_cost = 0
    """Evaluations that one call of `validate` counts for. With 0 it is never called."""

    def __init__(self, options: Any, context: Context) -> None:
        self.options, self.context = options, context
        self.traits = self.declare(options)

    @classmethod
    def declare(cls, options: Any) -> Traits:
        return cls.declares

    @classmethod
    def limits(cls, options: Any) -> dict[str, int]:
        """Default `max_generations` or `max_evaluations`, in place of the method's own value."""
        return {}

    @classmethod
    def fold_count(cls, options: Any, wanted: int) -> int:
        return wanted

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        """Roughly how many input and output nodes there are, for estimates before a launch."""
        return 10, 1

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        """A rough figure, for estimates before a launch."""
        return 1e-4

    @abstractmethod
    def evaluate(self, networks: Networks, seed: int) -> Scores:
        """Score a whole generation. All randomness comes from `seed`, which is new each time."""

    def validate(self, network: Network) -> float:
        """Fitness on rows or episodes that selection never sees, the same ones each time.

        Where `validation_cost` is set, as it must be for a noisy task, this picks the champion
        among each generation's best.
        """
        raise NotImplementedError

    def test(self, network: Network, fitness: float, seed: int) -> Verdict | None:
        """The success test, at most once a generation. None if `fitness` is too poor to try.

        It has no effect on selection. `fitness` is the validation score where there is one.
        """
        return None

    def assess(self, network: Network, seed: int) -> Assessment:
        """Held-out figures for the champion, once the run is over."""
        return Assessment()

    def gradient(self, network: Network) -> tuple[float, np.ndarray]:
        """For a supervised task: a smooth loss, and its slope along each of `network.weights`."""
        raise NotImplementedError

    def replay(self, network: Network) -> Replay | None:
        """An episode to watch, where the task has any."""
        return None

    def examples(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Training sensors and targets, where the task has any, to draw on a decision surface."""
        return None

    def close(self) -> None:  # noqa: B027
        """Release processes and files."""
