"""Making an environment, and mapping its spaces to a network's inputs and outputs."""

import warnings
from importlib import import_module

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Box, Discrete, Space

from neatcore.interface import CategoryInput, Choice, Interface, NumberInput, Values
from neatcore.problems import unknown

MOST_NODES = 1000
STEPS_IF_UNLIMITED = 1000
SURVEY_STEPS = 2000
UNBOUNDED = 1e30  # environments write the largest float32 for infinity

# Gymnasium's spaces carry no names. These follow each environment's documentation.
_LANDER = ["x", "y", "x speed", "y speed", "angle", "spin", "left leg", "right leg"]
_NAMES = {
    "CartPole": (["x", "speed", "angle", "spin"], ["push left", "push right"]),
    "Acrobot": (
        ["cos θ1", "sin θ1", "cos θ2", "sin θ2", "spin 1", "spin 2"],
        ["torque −1", "no torque", "torque +1"],
    ),
    "MountainCar": (["x", "speed"], ["push left", "coast", "push right"]),
    "MountainCarContinuous": (["x", "speed"], ["force"]),
    "Pendulum": (["cos θ", "sin θ", "spin"], ["torque"]),
    "LunarLander": (_LANDER, ["coast", "left engine", "main engine", "right engine"]),
    "LunarLanderContinuous": (_LANDER, ["main engine", "side engines"]),
}

# Gymnasium's own advice fails, because pip's isolated build cannot run the swig that pip installs.
_NO_BOX2D = (
    "Box2D is not installed. With a C++ compiler, run: "
    "pip install setuptools swig && pip install --no-build-isolation 'gymnasium[box2d]'"
)


def find_environment(name: str) -> EnvSpec:
    """`module:Id` imports the module that registers the environment, as in `gymnasium.make`."""
    module, _, environment = name.rpartition(":")
    if module:
        try:
            import_module(module)
        except ImportError as error:
            raise ValueError(f"Cannot import {module!r}: {error}.") from error
    if environment not in gymnasium.registry:
        raise ValueError(unknown("environment", environment, gymnasium.registry))
    return gymnasium.registry[environment]


def make(spec: EnvSpec, max_steps: int | None, **arguments: str) -> gymnasium.Env:
    steps = max_steps or spec.max_episode_steps or STEPS_IF_UNLIMITED
    try:
        with warnings.catch_warnings():
            # Box2D's bindings warn as they load, and crash if that warning is an error.
            warnings.simplefilter("ignore", DeprecationWarning)
            return gymnasium.make(spec, steps, disable_env_checker=True, **arguments)
    except (gymnasium.error.Error, ImportError) as error:
        cause = _NO_BOX2D if "Box2D is not installed" in str(error) else error
        raise ValueError(f"{spec.id} cannot start: {cause}") from error


def interface_of(spec: EnvSpec) -> Interface:
    """Raises ValueError for spaces that a network cannot be fitted to."""
    with make(spec, None) as environment:
        seen, done = environment.observation_space, environment.action_space
        counts = _count(spec, "observation", seen), _count(spec, "action", done)
        known = _NAMES.get(spec.name, ([], []))
        inputs, outputs = (
            names if len(names) == count else [f"{side} {n}" for n in range(count)]
            for names, count, side in zip(known, counts, ("observation", "action"), strict=True)
        )
        sensors: list[NumberInput | CategoryInput]
        if isinstance(seen, Discrete):
            sensors = [CategoryInput(name="state", categories=[*map(str, _members(seen))])]
        else:
            sensors = [*_scaled(inputs, _survey(environment))]
    if isinstance(done, Discrete):
        # Plain sums, because outputs that saturate would tie.
        answer = Choice(labels=[*_members(done)])
        outputs = outputs[1:] if len(outputs) == 2 else outputs
        return Interface(inputs=sensors, outputs=outputs, answer=answer, unbounded=True)
    assert isinstance(done, Box)
    low, high = done.low.astype(float).ravel(), done.high.astype(float).ravel()
    open_ends = np.abs([low, high]) > UNBOUNDED
    if not np.issubdtype(done.dtype, np.floating) or open_ends.any() != open_ends.all():
        raise ValueError(f"{spec.id} needs real actions that are all bounded, or all unbounded.")
    if open_ends.all():
        low, high = np.zeros(len(low)), np.ones(len(low))
    values = Values(offset=low.tolist(), scale=(high - low).tolist())
    return Interface(
        inputs=sensors, outputs=outputs, answer=values, unbounded=bool(open_ends.all())
    )


def _members(space: Discrete) -> range:
    return range(int(space.start), int(space.start + space.n))


def _count(spec: EnvSpec, side: str, space: Space) -> int:
    if not isinstance(space, Box | Discrete):
        raise ValueError(
            f"{spec.id} has a {type(space).__name__} {side} space. Only Box and Discrete spaces "
            "are supported."
        )
    count = int(space.n) if isinstance(space, Discrete) else space.low.size
    if count > MOST_NODES:
        raise ValueError(
            f"{spec.id} would need {count:,} nodes for its {side}s; the limit is {MOST_NODES:,}."
        )
    if side == "action" and isinstance(space, Discrete) and count < 2:
        raise ValueError(f"{spec.id} has only one action, so there is nothing to choose.")
    return count


def _survey(environment: gymnasium.Env) -> np.ndarray:
    """Observations under random actions, the same ones every time."""
    environment.action_space.seed(0)
    observations = [np.ravel(environment.reset(seed=0)[0]).astype(float)]
    for _ in range(SURVEY_STEPS):
        observation, _, terminated, truncated, _ = environment.step(
            environment.action_space.sample()
        )
        observations.append(np.ravel(observation).astype(float))
        if terminated or truncated:
            environment.reset()
    return np.nan_to_num(observations, posinf=0, neginf=0)


def _scaled(names: list[str], observations: np.ndarray) -> list[NumberInput]:
    """Scale by what occurs: declared bounds are often infinite, or far wider than what is seen."""
    inputs = []
    for name, values in zip(names, observations.T, strict=True):
        # Zero usually means upright, still or on target, so it stays zero if it ever occurs.
        offset = 0.0 if values.min() <= 0 <= values.max() else values.mean()
        distances = np.abs(values - offset)
        scale = max(np.sqrt((distances**2).mean()), distances.max() / 3) if np.ptp(values) else 1
        inputs.append(NumberInput(name=name, offset=offset, scale=scale))
    return inputs
