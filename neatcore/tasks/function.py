"""Tasks that score one network at a time, in Python."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from neatcore.interface import Interface, Side
from neatcore.network.network import Network, Networks
from neatcore.tasks.base import Assessment, Context, Scores, Task, TaskOptions, Verdict
from neatcore.traits import Traits

VALIDATION_REPEATS = 10
TEST_REPEATS = 100


class FitnessTask(Task):
    """The short way to a task of your own: set `inputs` and `outputs`, and write `fitness`.

    Noise, memory and minimising go in `declares`, as for any task.
    """

    inputs: int | Sequence[str]
    outputs: int | Sequence[str]
    goal: float | None = None
    """The fitness at which the task is solved."""
    unbounded = False

    def __init__(self, options: Any, context: Context) -> None:
        super().__init__(options, context)
        self.interface = Interface.plain(self.inputs, self.outputs, self.unbounded)
        self.validation_cost = VALIDATION_REPEATS if self.traits.noisy else 0

    @classmethod
    def declare(cls, options: Any) -> Traits:
        return replace(cls.declares, solvable=cls.goal is not None)

    @abstractmethod
    def fitness(self, network: Network, seed: int) -> float:
        """Draw any randomness from `seed`, which the networks of one generation share."""

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        fitness = _as_numbers([self.fitness(network, seed) for network in networks])
        exact = self.goal is not None and not self.traits.noisy
        return Scores(fitness, self._reaches_goal(fitness) if exact else None)

    def validate(self, network: Network) -> float:
        return self._mean(network, self.context.seed, VALIDATION_REPEATS)

    def test(self, network: Network, fitness: float, seed: int) -> Verdict | None:
        if not self._reaches_goal(fitness):
            return None
        if self.traits.noisy:
            fitness = self._mean(network, seed, TEST_REPEATS)
        return Verdict(bool(self._reaches_goal(fitness)))

    def assess(self, network: Network, seed: int) -> Assessment:
        return Assessment(self._mean(network, seed, TEST_REPEATS) if self.traits.noisy else None)

    def _reaches_goal(self, fitness: Any) -> Any:
        return fitness <= self.goal if self.traits.minimise else fitness >= self.goal

    def _mean(self, network: Network, seed: int, repeats: int) -> float:
        scores = []
        for trial in np.random.default_rng(seed).integers(2**63, size=repeats).tolist():
            network.reset()
            scores.append(self.fitness(network, trial))
        return float(_as_numbers(scores).mean())


def _as_numbers(scores: list[Any]) -> np.ndarray:
    # NumPy alone would turn the None of a forgotten `return` into NaN.
    try:
        return np.fromiter(map(float, scores), np.float64, len(scores))
    except (TypeError, ValueError) as error:
        raise TypeError(f"The fitness function must return one number: {error}") from None


class FunctionOptions(TaskOptions):
    inputs: Side = Field(title="Inputs", description="How many the network has, or their names.")
    outputs: Side = Field(title="Outputs", description="How many it has, or their names.")
    goal: float | None = Field(None, title="Goal", description="The fitness that solves the task.")
    minimise: bool = Field(False, title="Minimise", description="Lower fitness is better.")
    noisy: bool = Field(False, title="Noisy", description="A network's score varies.")
    memory: bool = Field(False, title="Memory", description="Networks need to remember.")
    unbounded: bool = Field(
        False, title="Unbounded", description="Outputs are plain sums, not between 0 and 1."
    )


class FunctionTask(FitnessTask):
    """A plain function of a network. Its options say what a task would declare."""

    Options = FunctionOptions
    function: ClassVar[Callable[[Network], float]]

    @classmethod
    def of(cls, function: Callable[[Network], float]) -> type[FunctionTask]:
        title = getattr(function, "__name__", "function")
        return type(cls.__name__, (cls,), {"function": staticmethod(function), "title": title})

    def __init__(self, options: FunctionOptions, context: Context) -> None:
        self.inputs, self.outputs = options.inputs, options.outputs
        self.goal, self.unbounded = options.goal, options.unbounded
        super().__init__(options, context)

    @classmethod
    def declare(cls, options: FunctionOptions) -> Traits:
        return Traits(
            memory=options.memory,
            noisy=options.noisy,
            minimise=options.minimise,
            solvable=options.goal is not None,
        )

    @classmethod
    def size(cls, options: FunctionOptions) -> tuple[int, int]:
        interface = Interface.plain(options.inputs, options.outputs)
        return len(interface.inputs), len(interface.outputs)

    def fitness(self, network: Network, seed: int) -> float:
        return type(self).function(network)
