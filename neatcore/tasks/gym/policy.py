"""Many networks choosing their next actions in one call.

A call into compiled code costs about as much as a step of a simple environment, so episodes run
side by side in lanes and share that cost.
"""

from typing import NamedTuple

import numpy as np

from neatcore.interface import CategoryInput, Choice, Interface, NumberInput
from neatcore.jit import helper, kernel
from neatcore.network.forward import output, step
from neatcore.network.program import Programs

IDLE = -1


class Lanes(NamedTuple):
    """The first axis is the lane. `act` does what `Interface.encode` and `decode` do."""

    network: np.ndarray
    """The index of the network that plays there, or IDLE."""
    passes: np.ndarray
    values: np.ndarray
    observations: np.ndarray
    actions: np.ndarray
    """Scaled outputs, for a Box of actions."""
    choices: np.ndarray
    """The index of the chosen action, for a Discrete one."""
    sensing: np.ndarray
    """The offset and the scale of each observation. For a state, the offset is the first state."""
    acting: np.ndarray
    """The offset and the scale of each output."""
    one_hot: bool


def new_lanes(count: int, interface: Interface, programs: Programs) -> Lanes:
    answer, outputs = interface.answer, len(interface.outputs)
    sensing = [
        (item.offset, item.scale) if isinstance(item, NumberInput) else (item.categories[0], 1)
        for item in interface.inputs
    ]
    if isinstance(answer, Choice):
        acting = [(0.0, 1.0)] * outputs
    else:
        acting = list(zip(answer.offset, answer.scale, strict=True))
    return Lanes(
        network=np.full(count, IDLE, np.int64),
        passes=np.zeros(count, np.int64),
        values=np.zeros((count, 2 * programs.slots)),
        observations=np.zeros((count, len(sensing))),
        actions=np.zeros((count, outputs)),
        choices=np.zeros(count, np.int64),
        sensing=np.array(sensing, np.float64),
        acting=np.array(acting, np.float64),
        one_hot=isinstance(interface.inputs[0], CategoryInput),
    )


@kernel
def act(programs: Programs, lanes: Lanes) -> None:
    for lane in range(len(lanes.network)):
        index = lanes.network[lane]
        if index == IDLE:
            continue
        values, actions = lanes.values[lane], lanes.actions[lane]
        _sense(lanes, lanes.observations[lane], values, programs.sensors - 1)
        lanes.passes[lane] = step(programs, index, values, lanes.passes[lane])
        best = 0
        for which in range(len(actions)):
            value = output(programs, index, values, which)
            actions[which] = value * lanes.acting[which, 1] + lanes.acting[which, 0]
            if actions[which] > actions[best]:
                best = which
        lanes.choices[lane] = best if len(actions) > 1 else actions[0] >= 0


@helper
def _sense(lanes: Lanes, observation: np.ndarray, values: np.ndarray, sensors: int) -> None:
    for slot in range(sensors):
        if lanes.one_hot:
            values[slot] = observation[0] - lanes.sensing[0, 0] == slot
        else:
            values[slot] = (observation[slot] - lanes.sensing[slot, 0]) / lanes.sensing[slot, 1]
