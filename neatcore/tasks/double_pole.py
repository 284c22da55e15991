"""Two poles on one cart, with and without velocity inputs."""

import math
from itertools import product
from typing import Any

import numpy as np
from pydantic import Field

from neatcore.interface import Interface, NumberInput, Values
from neatcore.network.network import Network, Networks
from neatcore.tasks.base import Assessment, Context, Scores, TaskOptions, Verdict
from neatcore.tasks.cart import GOAL_STEPS, SHORT_STEPS, CartTask
from neatcore.tasks.cart_episodes import CALM_STEPS, MOST_FORCE
from neatcore.traits import Traits

# Scales and bias are those of the NEAT authors' code; the paper's own take thrice as long.
_INPUTS = [
    NumberInput(name="cart position", scale=4.8),
    NumberInput(name="cart velocity", scale=2.0),
    NumberInput(name="long pole angle", scale=0.52),
    NumberInput(name="long pole velocity", scale=2.0),
    NumberInput(name="short pole angle", scale=0.52),
    NumberInput(name="short pole velocity", scale=2.0),
]
_BIAS = 0.5

_RANGES = np.array([2.16, 1.35, math.radians(3.6), math.radians(8.6)])
_GRID = np.array(list(product([-0.9, -0.5, 0.0, 0.5, 0.9], repeat=4))) * _RANGES
GENERALISATION_STARTS = np.pad(_GRID, [(0, 0), (0, 2)])
GENERALISATION_GOAL = 200


class DoublePoleOptions(TaskOptions):
    start_angle: float = Field(
        1.0,
        gt=-36,
        lt=36,
        title="Start angle (degrees)",
        description="How far the long pole leans at the start.",
    )


class DoublePole(CartTask):
    title = "Double pole"
    summary = "Push a cart so that two poles of different lengths stay up for 100,000 steps."
    fitness_help = "Steps until a pole falls or the cart leaves the track; 100,000 is perfect."
    Options = DoublePoleOptions
    declares = Traits(sequential=True)
    poles, angle_limit = 2, math.radians(36)
    variables, seen = _INPUTS, [0, 1, 2, 3, 4, 5]

    def __init__(self, options: DoublePoleOptions, context: Context) -> None:
        super().__init__(options, context)
        self.start = np.array([0, 0, math.radians(options.start_angle), 0, 0, 0])
        self.interface = Interface(
            inputs=[_INPUTS[variable] for variable in self.seen],
            outputs=["force"],
            answer=Values(offset=[-MOST_FORCE], scale=[2 * MOST_FORCE], scalar=True),
            bias=_BIAS,
        )

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 3e-5

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        balanced = self.play_each(networks, self.start, GOAL_STEPS).balanced
        return Scores(np.minimum(balanced + 1.0, GOAL_STEPS), balanced == GOAL_STEPS)

    def test(self, network: Network, fitness: float, seed: int) -> Verdict | None:
        """Its evaluation was the test."""
        return Verdict(fitness == GOAL_STEPS)


class DoublePoleNoVelocity(DoublePole):
    title = "Double pole without velocities"
    summary = (
        "Balance two poles seeing only positions. The network must work out the speeds from "
        "memory, and cope with 200 of 625 other starts."
    )
    fitness_help = "Gruau's measure: 0.1 for lasting 1,000 steps, and more the calmer the last 100."
    declares = Traits(sequential=True, memory=True)
    seen = [0, 2, 4]
    _counted: tuple[tuple[bytes, ...], int] = (), 0

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 1e-5

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        episodes = self.play_each(networks, self.start, SHORT_STEPS)
        # A start at exactly 0° can give no motion at all.
        calm = (episodes.balanced > CALM_STEPS) * 0.75 / np.maximum(episodes.motion, 1e-12)
        return Scores(0.1 * episodes.balanced / SHORT_STEPS + 0.9 * calm)

    def test(self, network: Network, fitness: float, seed: int) -> Verdict:
        return Verdict(self.lasts(network) and self._generalisation(network) >= GENERALISATION_GOAL)

    def assess(self, network: Network, seed: int) -> Assessment:
        return Assessment(details={"generalisation": self._generalisation(network)})

    def _generalisation(self, network: Network) -> int:
        """The last count is kept, since the network that passes the test is assessed next."""
        fingerprint = network.fingerprint
        if self._counted[0] != fingerprint:
            steps = self.steps_from(network, GENERALISATION_STARTS, SHORT_STEPS)
            self._counted = fingerprint, int((steps == SHORT_STEPS).sum())
        return self._counted[1]
