"""Playing episodes: side by side within a process, and across processes."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from joblib.externals.loky import get_reusable_executor

from neatcore.interface import Choice, Interface
from neatcore.network.program import Programs
from neatcore.tasks.gym.policy import IDLE, act, new_lanes
from neatcore.tasks.gym.spaces import make

LANES = 16
SECONDS_BEFORE_HELP = 1.0  # about what a process takes to start; a shorter run never needs one
SECONDS_WORTH_SHARING = 0.01
IDLE_SECONDS = 30  # after which a helping process ends by itself

Episode = tuple[int, int]
"""A network's index and the environment's seed."""


@dataclass(frozen=True)
class Arena:
    """All that another process needs to play the same episodes."""

    spec: EnvSpec
    max_steps: int | None
    interface: Interface


class _Stock(threading.local):
    """The environments last used, since making one can take longer than an episode."""

    def __init__(self) -> None:
        self.key = ""
        self.environments: list[gymnasium.Env] = []

    def take(self, arena: Arena, count: int) -> list[gymnasium.Env]:
        spec = arena.spec
        if self.key != (key := f"{spec.id} {spec.kwargs} {arena.max_steps}"):
            for environment in self.environments:
                environment.close()
            self.key, self.environments = key, []
        while len(self.environments) < count:
            self.environments.append(make(spec, arena.max_steps))
        return self.environments[:count]


_stock = _Stock()


def play(arena: Arena, programs: Programs, episodes: Sequence[Episode]) -> list[float]:
    """Each episode's return, which depends on its network and its seed alone."""
    environments = _stock.take(arena, min(LANES, len(episodes)))
    lanes = new_lanes(len(environments), arena.interface, programs)
    seen, done = environments[0].observation_space, environments[0].action_space
    observations = lanes.observations.reshape(-1, *(seen.shape or ()))
    actions = lanes.actions.reshape(-1, *(done.shape or ()))
    answer = arena.interface.answer
    first_action = int(answer.labels[0]) if isinstance(answer, Choice) else None
    steps = [environment.step for environment in environments]
    returns, waiting = [0.0] * len(episodes), iter(enumerate(episodes))
    playing: dict[int, int] = {}  # by lane, the episode

    def begin(lane: int) -> None:
        for number, (index, seed) in waiting:
            observations[lane] = environments[lane].reset(seed=seed)[0]
            lanes.network[lane], lanes.passes[lane], playing[lane] = index, 0, number
            return
        lanes.network[lane] = IDLE
        del playing[lane]

    for lane in range(len(environments)):
        begin(lane)
    while playing:
        act(programs, lanes)
        chosen: Any = (
            actions.astype(done.dtype)
            if first_action is None
            else (lanes.choices + first_action).tolist()
        )
        for lane, number in list(playing.items()):
            observations[lane], reward, terminated, truncated, _ = steps[lane](chosen[lane])
            returns[number] += float(reward)
            if terminated or truncated:
                begin(lane)
    return returns


class Team:
    """Shares episodes between this process and others, once that pays."""

    def __init__(self) -> None:
        self._played = 0.0
        self._seconds_per_episode = 0.0
        self._starting: list[Future] = []

    def play(
        self, arena: Arena, programs: Programs, episodes: Sequence[Episode], cores: int
    ) -> np.ndarray:
        parts = (
            min(cores, len(episodes)) if cores > 1 and self._ready(arena, programs, cores) else 1
        )
        if self._seconds_per_episode * len(episodes) < SECONDS_WORTH_SHARING:
            parts = 1
        others = [
            _helpers(cores).submit(play, arena, programs, episodes[part::parts])
            for part in range(1, parts)
        ]
        returns, started = np.empty(len(episodes)), time.perf_counter()
        returns[::parts] = play(arena, programs, episodes[::parts])
        seconds = time.perf_counter() - started
        self._played += seconds
        self._seconds_per_episode = seconds / len(episodes[::parts])
        for part, other in enumerate(others, start=1):
            returns[part::parts] = other.result()
        return returns

    def _ready(self, arena: Arena, programs: Programs, cores: int) -> bool:
        """Helpers warm up on a spare episode while this process plays on alone."""
        if not self._starting and self._played >= SECONDS_BEFORE_HELP:
            submit = _helpers(cores).submit
            self._starting = [submit(play, arena, programs, [(0, 0)]) for _ in range(cores - 1)]
        return bool(self._starting) and all(future.done() for future in self._starting)


def _helpers(cores: int) -> Any:
    # Unlike multiprocessing, loky neither forks nor runs the user's script again.
    return get_reusable_executor(cores - 1, timeout=IDLE_SECONDS)


team = Team()
"""One for the process, so that helpers outlive a slice of a run."""
