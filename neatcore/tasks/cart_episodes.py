"""Episodes of pole balancing, many in lockstep."""

from typing import NamedTuple

import numpy as np

from neatcore.jit import inlined, kernel
from neatcore.network.forward import output, step
from neatcore.network.program import Programs
from neatcore.tasks.cart_physics import FORCE, move_carts
from neatcore.threads import spread

TRACK_LIMIT, MOST_FORCE = 2.4, 10.0
CALM_STEPS = 100
_LANES = 64
LANE = np.dtype(
    [
        ("episode", np.int64),
        ("steps", np.int64),
        ("passes", np.int64),
        ("desk", np.int64),  # its row of the network values and of the motion log
    ]
)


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
        lanes, carts = np.empty(_LANES, LANE), np.empty((FORCE + 1, _LANES))
        values, log = np.empty((_LANES, 2 * programs.slots)), np.empty((_LANES, CALM_STEPS))
        _play(rig, programs, episodes, part, parts, lanes, carts, values, log)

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
    lanes: np.ndarray,
    carts: np.ndarray,
    values: np.ndarray,
    log: np.ndarray,
) -> None:
    """Play every `stride`th episode from `waiting` on. One that ends hands its lane to the next."""
    for place in range(len(lanes)):
        lanes[place].desk = place
    busy = 0
    while busy or waiting < len(episodes.network):
        while busy < len(lanes) and waiting < len(episodes.network):
            lanes[busy].episode, lanes[busy].steps, lanes[busy].passes = waiting, 0, 0
            for variable in range(FORCE):
                carts[variable, busy] = episodes.start[waiting, variable]
            busy, waiting = busy + 1, waiting + stride
        for place in range(busy):
            lane = lanes[place]
            network, own = episodes.network[lane.episode], values[lane.desk]
            for i in range(len(rig.seen)):
                own[i] = (carts[rig.seen[i], place] - rig.offset[i]) * rig.gain[i]
            lane.passes = step(programs, network, own, lane.passes)
            carts[FORCE, place] = _force(rig, programs, network, own)
        move_carts(carts, busy, rig.poles)
        for place in range(busy - 1, -1, -1):
            lane = lanes[place]
            x, angle = abs(carts[0, place]), abs(carts[2, place])
            upright = angle <= rig.angle_limit and abs(carts[4, place]) <= rig.angle_limit
            if x <= TRACK_LIMIT and upright:
                motion = x + abs(carts[1, place]) + angle + abs(carts[3, place])
                log[lane.desk, np.uint64(lane.steps) % np.uint64(CALM_STEPS)] = motion
                lane.steps += 1
                if lane.steps < episodes.limit:
                    continue
            episodes.balanced[lane.episode], episodes.motion[lane.episode] = lane.steps, 0.0
            for entry in range(min(lane.steps, CALM_STEPS)):
                episodes.motion[lane.episode] += log[lane.desk, entry]
            busy, desk = busy - 1, lane.desk
            lanes[place] = lanes[busy]
            lanes[busy].desk = desk
            for variable in range(FORCE):
                carts[variable, place] = carts[variable, busy]
