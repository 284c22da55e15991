"""The work that every library is timed on. It needs nothing outside the standard library."""

import json
import random
import statistics
import sys
from collections.abc import Callable, Sequence
from math import cos, radians, sin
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
LEAST_SECONDS = 10  # for each figure: the speed of a shared processor changes by the second
PEER_SECONDS = 20  # after which a peer's pole run stops: one balanced episode takes it a second
INPUTS = {"xor": 2, "function": 2, "double-pole": 6, "table": 20}

XOR = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)]
_bits = random.Random(0)
_ROWS = [[float(_bits.getrandbits(1)) for _ in range(20)] for _ in range(630)]
TABLE = [(row, float(row[0] != row[1])) for row in _ROWS]


def fitness_on(examples: Sequence[tuple[list[float], float]], activate: Activate) -> float:
    return (len(examples) - sum(abs(activate(row)[0] - answer) for row, answer in examples)) ** 2


def _accelerations(
    a: float, spin_a: float, b: float, spin_b: float, force: float
) -> tuple[float, float, float]:
    """Of the cart and of the poles at angles a and b. Spelt out, so as not to slow the peers."""
    sin_a, cos_a, sin_b, cos_b = sin(a), cos(a), sin(b), cos(b)
    drive_a, drive_b = 4e-5 * spin_a - 9.8 * sin_a, 4e-3 * spin_b - 9.8 * sin_b
    force += 0.05 * spin_a * spin_a * sin_a + 0.075 * cos_a * drive_a
    force += 5e-4 * spin_b * spin_b * sin_b + 0.0075 * cos_b * drive_b
    push = force / (1.11 - 0.075 * cos_a * cos_a - 0.0075 * cos_b * cos_b)
    return push, -1.5 * (push * cos_a + drive_a), -15 * (push * cos_b + drive_b)


def balance(activate: Activate) -> int:
    """The steps that a controller keeps two poles up, with the engine's physics and limits."""
    x = v = p = b = q = 0.0  # v, p and q are the speeds of the cart x and of the poles a and b
    a, limit, h, half = radians(1), radians(36), 0.01, 0.005
    for step in range(1, 100_000):
        force = 20 * activate([x / 4.8, v / 2, a / 0.52, p / 2, b / 0.52, q / 2])[0] - 10
        for _ in range(2):
            v1, p1, q1 = _accelerations(a, p, b, q, force)
            pa, qa = p + half * p1, q + half * q1
            v2, p2, q2 = _accelerations(a + half * p, pa, b + half * q, qa, force)
            pb, qb = p + half * p2, q + half * q2
            v3, p3, q3 = _accelerations(a + half * pa, pb, b + half * qa, qb, force)
            v4, p4, q4 = _accelerations(a + h * pb, p + h * p3, b + h * qb, q + h * q3, force)
            x, v = x + h * (v + h / 6 * (v1 + v2 + v3)), v + h / 6 * (v1 + 2 * (v2 + v3) + v4)
            a, p = a + h * (p + h / 6 * (p1 + p2 + p3)), p + h / 6 * (p1 + 2 * (p2 + p3) + p4)
            b, q = b + h * (q + h / 6 * (q1 + q2 + q3)), q + h / 6 * (q1 + 2 * (q2 + q3) + q4)
        if abs(x) > 2.4 or abs(a) > limit or abs(b) > limit:
            return step
    return 100_000


def repeated(measure: Callable[[], Measure]) -> Measure:
    """The total of as many runs as fill LEAST_SECONDS."""
    runs = [measure()]
    while sum(run.seconds for run in runs) < LEAST_SECONDS:
        runs.append(measure())
    units, seconds, sizes = zip(*runs, strict=True)
    return Measure(sum(units), sum(seconds), statistics.fmean(sizes))


def answer(measure: Callable[[Work], Measure]) -> None:
    """Be a peer's script: time the work whose index is on the command line."""
    print(json.dumps(repeated(lambda: measure(WORKS[int(sys.argv[1])]))))
