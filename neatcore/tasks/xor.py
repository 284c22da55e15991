"""Exclusive or: the smallest problem that needs a hidden node."""

from typing import Any

import numpy as np

from neatcore.interface import Choice, Interface, NumberInput
from neatcore.jit import frequent
from neatcore.network.network import Network, Networks
from neatcore.tasks.base import Scores, Task, Verdict
from neatcore.traits import Traits

PATTERNS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
ANSWERS = np.array([0, 1, 1, 0])


@frequent
def _score(outputs: np.ndarray, fitness: np.ndarray, passed: np.ndarray) -> None:
    for index in range(len(fitness)):
        error, right = 0.0, True
        for row in range(4):
            error += abs(outputs[index, row, 0] - ANSWERS[row])
            right &= (outputs[index, row, 0] >= 0.5) == ANSWERS[row]
        fitness[index], passed[index] = (4.0 - error) ** 2, right


class Xor(Task):
    title = "XOR"
    summary = "Answer 1 when exactly one of two inputs is on. No network can without a hidden node."
    fitness_help = "(4 − total error)² over the four patterns; 16 is perfect."
    declares = Traits()
    interface = Interface(
        inputs=[NumberInput(name="x1"), NumberInput(name="x2")],
        outputs=["xor"],
        answer=Choice(labels=[0, 1]),
    )

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        return 2, 1

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 3e-7

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        fitness, passed = np.empty(len(networks)), np.empty(len(networks), bool)
        _score(networks.activate_rows(PATTERNS), fitness, passed)
        return Scores(fitness, passed)

    def test(self, network: Network, fitness: float, seed: int) -> Verdict:
        """All four outputs are on the right side of 0.5."""
        outputs = network.activate_rows(PATTERNS).tolist()
        return Verdict([output >= 0.5 for [output] in outputs] == ANSWERS.tolist())

    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        return PATTERNS, ANSWERS
