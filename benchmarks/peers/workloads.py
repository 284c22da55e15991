"""The work that every library is timed on. It needs nothing outside the standard library."""

import json
import math
import random
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

Activate = Callable[[Sequence[float]], Sequence[float]]


class Work(NamedTuple):
    title: str
    task: str
    population: int
    generations: int
    target: float
    """The speed that we aim for, as a multiple of neat-python's."""


class Measure(NamedTuple):
    units: float
    """Genomes, pole steps or genome-rows."""
    seconds: float
    """CPU time."""
    size: float
    """The last generation's mean number of enabled links."""


WORKS = [
    Work("XOR, population 150, genomes/s", "xor", 150, 100, 100),
    Work("XOR, population 1,000", "xor", 1000, 100, 50),
    Work("XOR, population 10,000", "xor", 10_000, 20, 50),
    Work("Double pole, steps/s", "double-pole", 150, 100, 100),
    Work("Table of 630 × 20, genome-rows/s", "table", 150, 30, 500),
    Work("XOR in a Python function, genomes/s", "function", 150, 100, 5),
]
PEER_SECONDS = 20  # after which a peer's pole run stops: one balanced episode takes it a second
INPUTS = {"xor": 2, "function": 2, "double-pole": 6, "table": 20}

XOR = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)]
_bits = random.Random(0)
_ROWS = [[float(_bits.getrandbits(1)) for _ in range(20)] for _ in range(630)]
TABLE = [(row, float(row[0] != row[1])) for row in _ROWS]


def fitness_on(examples: Sequence[tuple[list[float], float]], activate: Activate) -> float:
    return (len(examples) - sum(abs(activate(row)[0] - answer) for row, answer in examples)) ** 2


def _rates(state: list[float], force: float) -> list[float]:
    mass, poles = 1.0, []
    for angle, spin, weight, half in ((*state[2:4], 0.1, 0.5), (*state[4:], 0.01, 0.05)):
        sine, cosine = math.sin(angle), math.cos(angle)
        drive = 2e-6 * spin / (weight * half) - 9.8 * sine
        force += weight * (half * spin * spin * sine + 0.75 * cosine * drive)
        mass += weight * (1 - 0.75 * cosine * cosine)
        poles.append((spin, cosine, drive, half))
    rates = [state[1], force / mass]
    for spin, cosine, drive, half in poles:
        rates += [spin, -0.75 * (force / mass * cosine + drive) / half]
    return rates


def balance(activate: Activate) -> int:
    """The steps that a controller keeps two poles up, with the engine's physics and limits."""
    state = [0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0]
    for step in range(1, 100_000):
        seen = [x / scale for x, scale in zip(state, (4.8, 2, 0.52, 2, 0.52, 2), strict=True)]
        force = 20 * activate(seen)[0] - 10
        for _ in range(2):
            slopes = [_rates(state, force)]
            for time in (0.005, 0.005, 0.01):
                ahead = [x + time * rate for x, rate in zip(state, slopes[-1], strict=True)]
                slopes.append(_rates(ahead, force))
            terms = zip(state, *slopes, strict=True)
            state = [x + 0.01 / 6 * (a + 2 * b + 2 * c + d) for x, a, b, c, d in terms]
        if abs(state[0]) > 2.4 or max(abs(state[2]), abs(state[4])) > math.radians(36):
            return step
    return 100_000


def answer(measure: Callable[[Work], Measure]) -> None:
    """Be a peer's script: time the work whose index is on the command line."""
    print(json.dumps(measure(WORKS[int(sys.argv[1])])))
