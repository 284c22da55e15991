"""Activation of one network on one observation, in double precision.

The rule is stated in `neatcore.champion`. `values` holds one number for each slot, followed by as
many of scratch.
"""

from typing import Any

import numpy as np

from neatcore.activations import ACTIVATIONS, GAUSS, RELU, SIGMOID, SIGMOID_SLOPE, TANH
from neatcore.jit import frequent, inlined
from neatcore.network.fastmath import exp64
from neatcore.network.program import NEVER, Programs

SILENT = len(ACTIVATIONS)
"""Stands in for the activation of a neuron that no signal has reached."""


@inlined
def activate(activation: int, total: float) -> float:
    """One path with choices along it, so that a loop over mixed neurons vectorises."""
    slope = SIGMOID_SLOPE if activation == SIGMOID else 2.0 if activation == TANH else total
    bell = exp64(-slope * total)
    logistic = 1.0 / (1.0 + bell)
    if activation <= TANH:
        return logistic if activation == SIGMOID else 2.0 * logistic - 1.0
    if activation == SILENT or (activation == RELU and total < 0.0):
        return 0.0
    return bell if activation == GAUSS else total


@inlined
def awake(neuron: Any, passes: int) -> int:
    """The neuron's activation in this pass since the reset."""
    return np.int64(neuron.activation) if neuron.delay <= min(passes, NEVER - 1) else SILENT


@inlined
def weighted_sum(neuron: Any, edges: np.ndarray, values: np.ndarray) -> float:
    total = 0.0
    for edge in range(neuron.first, neuron.last):
        total += edges[edge].weight * values[edges[edge].source]
    return total


@inlined
def _fire(neuron: Any, edges: np.ndarray, values: np.ndarray, passes: int) -> float:
    return activate(awake(neuron, passes), weighted_sum(neuron, edges, values))


@inlined
def step(programs: Programs, index: int, values: np.ndarray, passes: int) -> int:
    """Update the neurons from the inputs in `values`. Returns the passes made since the reset."""
    sensors = programs.sensors
    neurons = programs.neurons[programs.start[index] : programs.start[index + 1]]
    values[sensors - 1] = programs.bias
    if not programs.recurrent:
        for place in range(len(neurons)):
            values[sensors + place] = _fire(neurons[place], programs.edges, values, NEVER)
        return passes + 1
    goal = passes + 1
    if passes == 0:
        for place in range(len(neurons)):
            values[sensors + place] = 0.0
        for slot in programs.outputs[index]:
            if neurons[slot - sensors].delay < NEVER:
                goal = max(goal, np.int64(neurons[slot - sensors].delay))
    scratch = sensors + len(neurons)
    while passes < goal:
        passes += 1
        for place in range(len(neurons)):
            values[scratch + place] = _fire(neurons[place], programs.edges, values, passes)
        for place in range(len(neurons)):
            values[sensors + place] = values[scratch + place]
    return passes


@inlined
def output(programs: Programs, index: int, values: np.ndarray, which: int) -> float:
    slot = programs.outputs[index, which]
    neuron = programs.neurons[np.uint64(programs.start[index] + slot - programs.sensors)]
    return 0.5 * values[slot] + 0.5 if neuron.activation == TANH else values[slot]


@frequent
def step_once(programs: Programs, index: int, values: np.ndarray, passes: int) -> int:
    """`step`, with the outputs written to the end of `values`."""
    passes = step(programs, index, values, passes)
    count = programs.outputs.shape[1]
    for which in range(count):
        values[len(values) - count + which] = output(programs, index, values, which)
    return passes


@inlined
def _step_four(programs: Programs, index: int, values: np.ndarray) -> None:
    """A feed-forward `step` for four rows of `values`, which share the walk along the edges."""
    for place in range(programs.start[index + 1] - programs.start[index]):
        neuron = programs.neurons[np.uint64(programs.start[index] + place)]
        a = b = c = d = 0.0
        for edge in range(neuron.first, neuron.last):
            weight, source = programs.edges[edge].weight, programs.edges[edge].source
            a, b = a + weight * values[0, source], b + weight * values[1, source]
            c, d = c + weight * values[2, source], d + weight * values[3, source]
        slot = np.uint64(programs.sensors + place)
        values[0, slot], values[1, slot], values[2, slot], values[3, slot] = a, b, c, d
        for lane in range(4):
            values[lane, slot] = activate(awake(neuron, NEVER), values[lane, slot])


@frequent
def respond(
    programs: Programs, first: int, rows: np.ndarray, values: np.ndarray, outputs: np.ndarray
) -> None:
    """Fill outputs[network, row, output] for networks from `first` on, each row after a reset.

    Here `values` has four rows.
    """
    for top in range(0, len(rows), 4):
        lanes = min(4, len(rows) - top)
        for lane in range(lanes):
            for column in range(rows.shape[1]):
                values[lane, column] = rows[top + lane, column]
            values[lane, rows.shape[1]] = programs.bias
        for offset in range(len(outputs)):
            index = first + offset
            if not programs.recurrent:
                _step_four(programs, index, values)
            for lane in range(lanes):
                if programs.recurrent:
                    step(programs, index, values[lane], np.int64(0))
                for which in range(outputs.shape[2]):
                    outputs[offset, top + lane, which] = output(
                        programs, index, values[lane], which
                    )
