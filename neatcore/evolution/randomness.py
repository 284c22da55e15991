"""Random streams that depend only on their key, never on what ran before (SplitMix64)."""

import math
from typing import Any

import numpy as np

from neatcore.jit import inlined

STREAM = np.dtype([("state", np.uint64)])
_GAMMA = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def start_stream(stream: Any, key: int, generation: int, offspring: int) -> None:
    base = _mix(np.uint64(key) + np.uint64(generation) * _GAMMA)
    stream.state = _mix(base + np.uint64(offspring) * _GAMMA)


@inlined
def ahead(state: np.uint64, draws: int) -> tuple[float, float]:
    """What `two_uniforms` would give after this many draws from a stream in `state`.

    A loop over genes draws this way and then calls `skip`, which keeps the state in a register.
    """
    bits = _mix(state + np.uint64(draws + 1) * _GAMMA)
    return np.uint32(bits >> np.uint64(32)) * 2.0**-32, np.uint32(bits) * 2.0**-32


@inlined
def skip(stream: Any, draws: int) -> None:
    stream.state += np.uint64(draws) * _GAMMA


@inlined
def two_uniforms(stream: Any) -> tuple[float, float]:
    """Two numbers in [0, 1) for the price of one, with 32 bits each."""
    drawn = ahead(stream.state, 0)
    skip(stream, 1)
    return drawn


@inlined
def uniform(stream: Any) -> float:
    return two_uniforms(stream)[0]


@inlined
def chance(stream: Any, probability: float) -> bool:
    return probability > 0.0 and uniform(stream) < probability


@inlined
def below(stream: Any, count: int) -> int:
    return int(uniform(stream) * count)


@inlined
def normal(stream: Any) -> float:
    radius, turn = two_uniforms(stream)
    return math.sqrt(-2.0 * math.log(1.0 - radius)) * math.cos(2.0 * math.pi * turn)
