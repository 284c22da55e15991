"""The Gymnasium task."""

from functools import cache
from typing import Any, ClassVar

import numpy as np
from gymnasium.envs.registration import EnvSpec
from pydantic import Field

from neatcore.interface import Choice, Interface
from neatcore.network.network import Network, Networks
from neatcore.settings import OptionalInt
from neatcore.tasks.base import Assessment, Context, Replay, Scores, Task, TaskOptions, Verdict
from neatcore.tasks.gym.episodes import Arena, team
from neatcore.tasks.gym.spaces import find_environment, interface_of, make
from neatcore.traits import Traits

FRESH_EPISODES = 100
MOST_REPLAY_STEPS = 5000
# An episode's seed leaves this remainder by 4, so no purpose ever meets another's episodes.
TRAINING, VALIDATION, TEST, REPORT = range(4)


class GymOptions(TaskOptions):
    episodes: int = Field(
        3,
        ge=1,
        le=100,
        title="Episodes",
        description="Episodes for each network. A generation shares the same ones.",
    )
    validation_episodes: int = Field(
        16,
        ge=1,
        le=1000,
        title="Validation episodes",
        description="Episodes on which each generation's best competes to be the champion.",
    )
    max_steps: OptionalInt = Field(
        None,
        ge=1,
        le=1_000_000,
        title="Step limit",
        description="The longest episode. By default the environment's own limit, or else 1,000.",
    )
    goal: float | None = Field(
        None,
        title="Goal",
        description="The mean return that solves the task. By default the environment's own "
        "reward threshold, if it has one.",
    )
    memory: bool = Field(
        False,
        title="Memory",
        description="Evolve recurrent networks, for observations that hide part of the state.",
    )


class GymTask(Task):
    """`task_for` makes a subclass for each environment."""

    fitness_help = "The mean return, the sum of an episode's rewards, over a few episodes."
    Options = GymOptions
    environment: ClassVar[EnvSpec]
    mapping: ClassVar[Interface]

    def __init__(self, options: GymOptions, context: Context) -> None:
        super().__init__(options, context)
        self.interface = self.mapping
        self.arena = Arena(self.environment, options.max_steps, self.mapping)
        self.validation_cost = -(-options.validation_episodes // options.episodes)

    @classmethod
    def goal(cls, options: GymOptions) -> float | None:
        return cls.environment.reward_threshold if options.goal is None else options.goal

    @classmethod
    def declare(cls, options: GymOptions) -> Traits:
        solvable = cls.goal(options) is not None
        return Traits(sequential=True, noisy=True, memory=options.memory, solvable=solvable)

    @classmethod
    def limits(cls, options: GymOptions) -> dict[str, int]:
        return {"max_evaluations": 30_000}

    @classmethod
    def size(cls, options: GymOptions) -> tuple[int, int]:
        return len(cls.mapping.sensors), len(cls.mapping.outputs)

    @classmethod
    def seconds_per_evaluation(cls, options: GymOptions) -> float:
        steps = options.max_steps or cls.environment.max_episode_steps or 1000
        return options.episodes * steps * 1e-5

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        seeds = _seeds(seed, TRAINING, self.options.episodes)
        # Ordered by seed, so that dealing them out in turn gives each core a fair share.
        episodes = [(index, start) for start in seeds for index in range(len(networks))]
        returns = team.play(self.arena, networks.programs, episodes, self.context.threads)
        return Scores(returns.reshape(len(seeds), -1).mean(axis=0))

    def validate(self, network: Network) -> float:
        count = self.options.validation_episodes
        return float(self._returns(network, self.context.seed, VALIDATION, count).mean())

    def test(self, network: Network, fitness: float, seed: int) -> Verdict | None:
        """The goal must be cleared by two standard errors, or repeated tries would pass by luck."""
        goal = self.goal(self.options)
        if goal is None or fitness < goal:
            return None
        returns = self._returns(network, seed, TEST, FRESH_EPISODES)
        error = returns.std(ddof=1) / np.sqrt(len(returns))
        return Verdict(bool(returns.mean() - 2 * error >= goal))

    def assess(self, network: Network, seed: int) -> Assessment:
        returns = self._returns(network, seed, REPORT, FRESH_EPISODES)
        details = {"goal": self.goal(self.options), "episodes": len(returns)}
        if np.isfinite(returns).all():
            details |= {"worst_return": float(returns.min()), "best_return": float(returns.max())}
        return Assessment(float(returns.mean()), details)

    def replay(self, network: Network) -> Replay:
        from neatcore.tasks.gym.film import film

        interface, (seed,) = self.interface, _seeds(self.context.seed, REPORT, 1)
        states: list[list[float]] = []
        answers, actions, activity, total = [], [], [], 0.0
        network.reset()
        with make(self.environment, self.options.max_steps) as environment:
            space, over = environment.action_space, False
            observation = environment.reset(seed=seed)[0]
            while not over and len(states) < MOST_REPLAY_STEPS:
                states.append(np.ravel(observation).tolist())
                action = answer = interface.decode(network.activate(interface.encode(states[-1])))
                if not isinstance(interface.answer, Choice):
                    action = np.array(answer, space.dtype).reshape(space.shape or ())
                observation, reward, terminated, truncated, _ = environment.step(action)
                answers.append(answer)
                actions.append(action)
                activity.append(network.activity)
                total, over = total + float(reward), terminated or truncated
            rate = environment.metadata.get("render_fps") or 30
            drawable = "rgb_array" in environment.metadata.get("render_modes", ())
        details: dict[str, Any] = {"return": total, "frames": [], "stride": 1}
        if drawable:
            details |= film(self.environment, seed, actions)
        names = [item.name for item in interface.inputs]
        return Replay("film", 1 / rate, names, states, answers, activity, details)

    def _returns(self, network: Network, seed: int, purpose: int, count: int) -> np.ndarray:
        episodes = [(network.index, start) for start in _seeds(seed, purpose, count)]
        return team.play(self.arena, network.programs, episodes, self.context.threads)


def _seeds(seed: int, purpose: int, count: int) -> list[int]:
    return (4 * np.random.default_rng(seed).choice(2**29, count, replace=False) + purpose).tolist()


@cache
def task_for(name: str) -> type[GymTask]:
    spec = find_environment(name)
    goal = spec.reward_threshold
    aim = "" if goal is None else f" It is solved at a mean return of {goal:g}."
    facts = {
        "title": spec.id,
        "summary": f"A Gymnasium environment.{aim}",
        "environment": spec,
        "mapping": interface_of(spec),
    }
    return type(GymTask.__name__, (GymTask,), facts)
