"""Episodes of pole balancing, many in lockstep."""

from typing import NamedTuple

import numpy as np

from neatcore.jit import inlined, kernel
from neatcore.network.forward import output
from neatcore.network.lockstep import Desks, new_desks, step_lanes, whole_vectors
from neatcore.network.program import Programs
from neatcore.tasks.cart_physics import FORCE, move_carts
from neatcore.threads import spread

TRACK_LIMIT, MOST_FORCE = 2.4, 10.0
CALM_STEPS = 100
_LANES = 64
_LOG = np.dtype([("episode", np.int64), ("steps", np.int64), ("motion", np.float64, CALM_STEPS)])


class Rig(NamedTuple):
    """A cart, and what its controller sees: sensor i is (state[seen[i]] - offset[i]) * gain[i]."""

    poles: int
    angle_limit: float
    seen: np.ndarray
    offset: np.ndarray
    gain: np.ndarray


class Episodes(NamedTuple):
    network: np.ndarray
    start: np.ndarray
    """Six state variables for each episode."""
    limit: int
    balanced: np.ndarray
    """Result: the steps that ended within bounds."""
    motion: np.ndarray
    """Result: |x| + |ẋ| + |θ1| + |θ̇1|, summed over the last CALM_STEPS of those."""


def play(
    rig: Rig, programs: Programs, network: np.ndarray, start: np.ndarray, limit: int, threads: int
) -> Episodes:
    """One episode for each index in `network`. `start` is one state, or one for each episode."""
    count = len(network)
    starts = np.empty((count, 6))
    starts[:] = start
    episodes = Episodes(network, starts, limit, np.empty(count, np.int64), np.empty(count))
    parts = max(1, min(threads, count // 32))

    def work(part: int) -> None:
        desks, carts = new_desks(_LANES, programs), np.zeros((FORCE + 1, _LANES))
        _play(rig, programs, episodes, part, parts, desks, carts, np.empty(_LANES, _LOG))

    spread(work, parts)
    return episodes


@inlined
def _force(rig: Rig, programs: Programs, network: int, values: np.ndarray) -> float:
    first = output(programs, network, values, 0)
    if rig.poles == 2:
        return first * (2 * MOST_FORCE) - MOST_FORCE
    return MOST_FORCE if first >= output(programs, network, values, 1) else -MOST_FORCE


@kernel
def _play(
    rig: Rig,
    programs: Programs,
    episodes: Episodes,
    waiting: int,
    stride: int,
    desks: Desks,
    carts: np.ndarray,
    logs: np.ndarray,
) -> None:
    """Play every `stride`th episode from `waiting` on. One that ends hands its lane to the next."""
    lanes, busy = desks.lanes, 0
    while busy or waiting < len(episodes.network):
        while busy < len(lanes) and waiting < len(episodes.network):
            lane, log = lanes[busy], logs[lanes[busy].desk]
            lane.network, lane.passes = episodes.network[waiting], 0
            log.episode, log.steps = waiting, 0
            for variable in range(FORCE):
                carts[variable, busy] = episodes.start[waiting, variable]
            busy, waiting = busy + 1, waiting + stride
        for i in range(len(rig.seen)):
            state, offset, gain = carts[rig.seen[i]], rig.offset[i], rig.gain[i]
            for place in range(busy):
                desks.values[lanes[place].desk, i] = (state[place] - offset) * gain
        step_lanes(programs, desks, busy)
        for place in range(busy):
            lane = lanes[place]
            carts[FORCE, place] = _force(rig, programs, lane.network, desks.values[lane.desk])
        move_carts(carts, whole_vectors(busy), rig.poles)
        for place in range(busy - 1, -1, -1):
            desk = lanes[place].desk
            log = logs[desk]
            x, angle = abs(carts[0, place]), abs(carts[2, place])
            upright = angle <= rig.angle_limit and abs(carts[4, place]) <= rig.angle_limit
            if x <= TRACK_LIMIT and upright:
                motion = x + abs(carts[1, place]) + angle + abs(carts[3, place])
                log.motion[np.uint64(log.steps) % np.uint64(CALM_STEPS)] = motion
                log.steps += 1
                if log.steps < episodes.limit:
                    continue
            episodes.balanced[log.episode], episodes.motion[log.episode] = log.steps, 0.0
            for entry in range(min(log.steps, CALM_STEPS)):
                episodes.motion[log.episode] += log.motion[entry]
            busy -= 1
            lanes[place] = lanes[busy]
            lanes[busy].desk = desk
            for variable in range(FORCE):
                carts[variable, place] = carts[variable, busy]
