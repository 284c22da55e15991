"""What the pole-balancing tasks share."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from neatcore.interface import NumberInput
from neatcore.network.network import Network, Networks
from neatcore.tasks.base import Replay, Task
from neatcore.tasks.cart_episodes import TRACK_LIMIT, Episodes, Rig, play
from neatcore.tasks.cart_physics import (
    FORCE,
    HALF_LENGTH_1,
    HALF_LENGTH_2,
    SECONDS_PER_STEP,
    move_carts,
    new_carts,
)

GOAL_STEPS = 100_000
SHORT_STEPS = 1000
REPLAY_STEPS = 1000
_UNITS = ["m", "m/s", "rad", "rad/s", "rad", "rad/s"]


class CartTask(Task):
    poles: ClassVar[int]
    angle_limit: ClassVar[float]
    seen: ClassVar[list[int]]
    """The state variable behind each input."""
    variables: ClassVar[list[NumberInput]]
    """Each state variable as an input would scale it."""
    start: np.ndarray
    """The state from which the long test and the replay begin."""

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        return len(cls.seen), 3 - cls.poles

    @cached_property
    def _rig(self) -> Rig:
        inputs = [self.variables[index] for index in self.seen]
        offset, scale = np.array([(item.offset, item.scale) for item in inputs]).T.copy()
        return Rig(self.poles, self.angle_limit, np.array(self.seen, np.uint32), offset, 1 / scale)

    def play_each(self, networks: Networks, start: np.ndarray, limit: int) -> Episodes:
        """One episode for each network."""
        indices = np.arange(len(networks))
        return play(self._rig, networks.programs, indices, start, limit, self.context.threads)

    def steps_from(self, network: Network, starts: np.ndarray, limit: int) -> np.ndarray:
        """The steps that one network balances from each start."""
        indices = np.full(len(starts), network.index)
        threads = self.context.threads
        return play(self._rig, network.programs, indices, starts, limit, threads).balanced

    def lasts(self, network: Network) -> bool:
        return bool(self.steps_from(network, self.start[None], GOAL_STEPS)[0] == GOAL_STEPS)

    def replay(self, network: Network) -> Replay:
        cart = new_carts(1)
        cart[:FORCE, 0] = self.start
        states: list[list[float]] = []
        forces, activity = [], []
        network.reset()
        fell = False
        while not fell and len(states) < REPLAY_STEPS:
            state = cart[:FORCE, 0].tolist()
            fell = abs(state[0]) > TRACK_LIMIT or max(map(abs, state[2::2])) > self.angle_limit
            outputs = network.activate(self.interface.encode([state[i] for i in self.seen]))
            cart[FORCE] = force = self.interface.decode(outputs)
            states.append(state[: len(self.variables)])
            forces.append(force)
            activity.append(network.activity)
            move_carts(cart, 1, self.poles)
        names = [f"{item.name} ({_UNITS[i]})" for i, item in enumerate(self.variables)]
        details = {
            "track_limit": TRACK_LIMIT,
            "angle_limit": self.angle_limit,
            "pole_lengths": [2 * HALF_LENGTH_1, 2 * HALF_LENGTH_2][: self.poles],
            "fell": fell,
        }
        return Replay("cart-poles", SECONDS_PER_STEP, names, states, forces, activity, details)
