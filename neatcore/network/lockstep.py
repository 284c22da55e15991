"""One step of many networks, each on its own observation."""

from typing import NamedTuple

import numpy as np

from neatcore.jit import inlined
from neatcore.network.forward import activate, awake, step, weighted_sum
from neatcore.network.program import Programs

LANE = np.dtype(
    [
        ("network", np.uint32),
        ("desk", np.uint32),  # its row of the values
        ("passes", np.int64),  # since its reset
    ]
)
_VECTOR = 4


class Desks(NamedTuple):
    lanes: np.ndarray
    values: np.ndarray
    """A row for each lane, as `step` uses it."""
    totals: np.ndarray
    """Scratch, like `activations`: the neurons of all lanes end to end."""
    activations: np.ndarray


def new_desks(count: int, programs: Programs) -> Desks:
    lanes, neurons = np.zeros(count, LANE), count * programs.slots + _VECTOR
    lanes["desk"] = np.arange(count)
    values = np.empty((count, 2 * programs.slots))
    return Desks(lanes, values, np.zeros(neurons), np.zeros(neurons, np.int64))


@inlined
def step_lanes(programs: Programs, desks: Desks, busy: int) -> None:
    """`step` for the first `busy` lanes.

    After a recurrent network's first step no neuron waits for another, so one vectorised loop
    activates those of all lanes. Unsigned indices spare Numba its check for negative ones.
    """
    totals, activations, at = desks.totals, desks.activations, 0
    for lane in desks.lanes[:busy]:
        if programs.recurrent and lane.passes:
            values, passes = desks.values[lane.desk], lane.passes + 1
            for place in range(programs.start[lane.network], programs.start[lane.network + 1]):
                neuron = programs.neurons[np.uint64(place)]
                totals[np.uint64(at)] = weighted_sum(neuron, programs.edges, values)
                activations[np.uint64(at)], at = awake(neuron, passes), at + 1
    for place in range(whole_vectors(at)):
        totals[place] = activate(activations[place], totals[place])
    at = 0
    for lane in desks.lanes[:busy]:
        values = desks.values[lane.desk]
        if programs.recurrent and lane.passes:
            for place in range(programs.start[lane.network + 1] - programs.start[lane.network]):
                values[np.uint64(programs.sensors + place)], at = totals[np.uint64(at)], at + 1
            lane.passes += 1
        else:
            lane.passes = step(programs, lane.network, values, lane.passes)


@inlined
def whole_vectors(count: int) -> int:
    """A full vector, idle places included, takes hardly longer than one number alone."""
    return -(-count // _VECTOR) * _VECTOR if count > 1 else count
