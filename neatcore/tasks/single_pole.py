"""One pole on a cart, from random starts."""

import math
from typing import Any

import numpy as np

from neatcore.interface import Choice, Interface, NumberInput
from neatcore.network.network import Network, Networks
from neatcore.tasks.base import Assessment, Scores, Verdict
from neatcore.tasks.cart import GOAL_STEPS, SHORT_STEPS, CartTask
from neatcore.tasks.cart_episodes import MOST_FORCE
from neatcore.traits import Traits

_START_RANGES = np.array([2.4, 1.0, 0.2, 1.5, 0.0, 0.0])
_TRIALS, _TRIALS_TO_PASS = 100, 50  # no controller can save some of the random starts
_VALIDATION_SEED = 0


def _random_starts(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).uniform(-1, 1, (count, 6)) * _START_RANGES


class SinglePole(CartTask):
    title = "Single pole"
    summary = "Keep one pole up for 100,000 steps by pushing left or right, from a random start."
    fitness_help = "Steps until the pole falls or the cart leaves the track; 100,000 is perfect."
    declares = Traits(sequential=True, noisy=True)
    poles, angle_limit = 1, math.radians(12)
    seen = [0, 1, 2, 3]
    start = np.array([0, 0, math.radians(1), 0, 0, 0])
    validation_cost = 5
    variables = [
        NumberInput(name="cart position", offset=-2.4, scale=4.8),
        NumberInput(name="cart velocity", offset=-0.75, scale=1.5),
        NumberInput(name="pole angle", offset=-angle_limit, scale=0.41),
        NumberInput(name="pole velocity", offset=-1.0, scale=2.0),
    ]
    interface = Interface(
        inputs=[*variables],
        outputs=["push right", "push left"],
        answer=Choice(labels=[MOST_FORCE, -MOST_FORCE]),
    )

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 1e-4

    def _steps(self, network: Network, count: int, seed: int, limit: int) -> np.ndarray:
        return self.steps_from(network, _random_starts(count, seed), limit)

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        starts = _random_starts(len(networks), seed)
        balanced = self.play_each(networks, starts, GOAL_STEPS).balanced
        return Scores(np.minimum(balanced + 1.0, GOAL_STEPS))

    def validate(self, network: Network) -> float:
        steps = self._steps(network, self.validation_cost, _VALIDATION_SEED, GOAL_STEPS)
        return float(steps.mean())

    def test(self, network: Network, fitness: float, seed: int) -> Verdict:
        """100,000 steps from near upright, and 1,000 from half of 100 fresh random starts."""
        saved = (self._steps(network, _TRIALS, seed, SHORT_STEPS) == SHORT_STEPS).sum()
        return Verdict(bool(saved >= _TRIALS_TO_PASS) and self.lasts(network))

    def assess(self, network: Network, seed: int) -> Assessment:
        """Mean steps, out of 1,000, from fresh random starts."""
        return Assessment(float(self._steps(network, _TRIALS, seed, SHORT_STEPS).mean()))
