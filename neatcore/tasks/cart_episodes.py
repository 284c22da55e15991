"""Episodes of pole balancing, many in lockstep."""

from typing import Any, NamedTuple

import numpy as np

from neatcore.jit import frequent, helper, inlined
from neatcore.network.lockstep import Circuit, new_circuit, output_of, step_circuit, unwire, wire
from neatcore.network.program import Programs
from neatcore.simd import WIDTH, load, store
from neatcore.tasks.cart_physics import FORCE, move_carts, new_carts
from neatcore.threads import share_out

TRACK_LIMIT, MOST_FORCE = 2.4, 10.0
CALM_STEPS = 100
_LANES = 64
_IDLE_SHARE = 0.125  # of the lanes; with more, they are handed on and the circuit is wired again
_LOG = np.dtype(
    [
        ("episode", np.int64),
        ("steps", np.int64),
        ("ended", np.int64),
        ("motion", np.float64, CALM_STEPS),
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


class _Track(NamedTuple):
    """One thread's lanes."""

    circuit: Circuit
    carts: np.ndarray
    """By lane."""
    logs: np.ndarray
    """By desk."""


def play(
    rig: Rig, programs: Programs, network: np.ndarray, start: np.ndarray, limit: int, threads: int
) -> Episodes:
    """One episode for each index in `network`. `start` is one state, or one for each episode."""
    count = len(network)
    starts = np.empty((count, 6))
    starts[:] = start
    episodes = Episodes(network, starts, limit, np.empty(count, np.int64), np.empty(count))
    parts = max(1, min(threads, count // 32))

    def work(part: int, thread: int) -> None:
        carts = new_carts(min(count, _LANES))
        lanes = carts.shape[1]
        track = _Track(new_circuit(lanes, programs), carts, np.empty(lanes, _LOG))
        _play(rig, programs, episodes, part, parts, track)

    share_out(work, range(parts), parts)
    return episodes


@inlined
def _force(rig: Rig, programs: Programs, circuit: Circuit, lane: Any) -> float:
    first = output_of(programs, circuit, lane, 0)
    if rig.poles == 2:
        return first * (2 * MOST_FORCE) - MOST_FORCE
    return MOST_FORCE if first >= output_of(programs, circuit, lane, 1) else -MOST_FORCE


@frequent
def _play(
    rig: Rig, programs: Programs, episodes: Episodes, waiting: int, stride: int, track: _Track
) -> None:
    """Play every `stride`th episode from `waiting` on."""
    circuit, busy = track.circuit, np.int64(0)
    while busy or waiting < len(episodes.network):
        while busy < len(circuit.lanes) and waiting < len(episodes.network):
            _begin(episodes, waiting, track, busy)
            busy, waiting = busy + 1, waiting + stride
        _sense(rig, track, busy)
        stages, steps, idle = wire(programs, circuit, busy), np.int64(0), 0
        while idle <= _IDLE_SHARE * busy:
            steps += 1
            step_circuit(circuit, stages, steps)
            for place in range(busy):
                track.carts[FORCE, place] = _force(rig, programs, circuit, circuit.lanes[place])
            move_carts(track.carts, busy, rig.poles)
            _sense(rig, track, busy)
            idle += _judge(rig, episodes.limit, track, busy)
        unwire(programs, circuit, busy, steps)
        busy = _retire(episodes, track, busy)


@inlined
def _begin(episodes: Episodes, episode: int, track: _Track, place: int) -> None:
    lane = track.circuit.lanes[place]
    log = track.logs[lane.desk]
    lane.network, lane.passes = episodes.network[episode], 0
    log.episode, log.steps, log.ended = episode, 0, False
    for variable in range(FORCE):
        track.carts[variable, place] = episodes.start[episode, variable]


@inlined
def _sense(rig: Rig, track: _Track, busy: int) -> None:
    for i in range(len(rig.seen)):
        state, sensor = track.carts[rig.seen[i]], track.circuit.sensors[i]
        for at in range(0, busy, WIDTH):
            store(sensor, at, (load(state, at, WIDTH) - rig.offset[i]) * rig.gain[i])


@inlined
def _judge(rig: Rig, limit: int, track: _Track, busy: int) -> int:
    """Log the step. Returns how many episodes it ended."""
    carts, ended = track.carts, 0
    for place in range(busy):
        log = track.logs[track.circuit.lanes[place].desk]
        if log.ended:
            continue
        x, angle = abs(carts[0, place]), abs(carts[2, place])
        upright = angle <= rig.angle_limit and abs(carts[4, place]) <= rig.angle_limit
        if x <= TRACK_LIMIT and upright:
            motion = x + abs(carts[1, place]) + angle + abs(carts[3, place])
            log.motion[np.uint32(log.steps) % np.uint32(CALM_STEPS)] = motion
            log.steps += 1
            if log.steps < limit:
                continue
        log.ended, ended = True, ended + 1
    return ended


@helper
def _retire(episodes: Episodes, track: _Track, busy: int) -> int:
    """Hand in the episodes that have ended, and close up the rest. Returns how many those are."""
    lanes = track.circuit.lanes
    for place in range(busy - 1, -1, -1):
        desk = lanes[place].desk
        log = track.logs[desk]
        if log.ended:
            episodes.balanced[log.episode], episodes.motion[log.episode] = log.steps, 0.0
            for entry in range(min(log.steps, CALM_STEPS)):
                episodes.motion[log.episode] += log.motion[entry]
            busy -= 1
            lanes[place] = lanes[busy]
            lanes[busy].desk = desk
            for variable in range(FORCE):
                track.carts[variable, place] = track.carts[variable, busy]
    return busy
