"""Activation of one network on one observation, in double precision.

The rule is stated in `neatcore.champion`. `values` holds one number for each slot, followed by as
many of scratch.
"""

from typing import Any

import numpy as np

from neatcore.activations import ACTIVATIONS, GAUSS, RELU, SIGMOID, SIGMOID_SLOPE, TANH
from neatcore.jit import frequent, helper, inlined
from neatcore.network.fastmath import exp64
from neatcore.network.program import NEVER, Programs
from neatcore.simd import WIDTH, filled, load, store, where

SILENT = len(ACTIVATIONS)
"""Stands in for the activation of a neuron that no signal has reached."""


@inlined
def activate(activation: Any, total: Any) -> Any:
    """For a number, or for a vector of them with one activation or with one each."""
    gain = where(activation == TANH, -2.0, -1.0 * total)
    bell = exp64(where(activation == SIGMOID, -SIGMOID_SLOPE, gain) * total)
    logistic = 1.0 / (1.0 + bell)
    linear = where(total < 0.0, where(activation == RELU, 0.0, total), total)
    other = where(activation == GAUSS, bell, where(activation == SILENT, 0.0, linear))
    bounded = where(activation == SIGMOID, logistic, 2.0 * logistic - 1.0)
    return where(activation <= TANH, bounded, other)


@inlined
def _awake(neuron: Any, passes: int) -> int:
    """The neuron's activation in this pass since the reset."""
    return np.int64(neuron.activation) if neuron.delay <= min(passes, NEVER - 1) else SILENT


@inlined
def _fire(neuron: Any, edges: np.ndarray, values: np.ndarray, passes: int) -> float:
    total = 0.0
    for edge in range(neuron.first, neuron.last):
        total += edges[edge].weight * values[edges[edge].source]
    return activate(_awake(neuron, passes), total)


@helper
def _pass(programs: Programs, index: int, values: np.ndarray, passes: int) -> None:
    """Fire each neuron once. Recurrent ones all hear the values from before."""
    sensors, first = programs.sensors, programs.start[index]
    count = programs.start[index + 1] - first
    fired, passes = (sensors + count, passes) if programs.recurrent else (sensors, NEVER)
    for place in range(count):
        values[fired + place] = _fire(
            programs.neurons[first + place], programs.edges, values, passes
        )
    for place in range(count):
        values[sensors + place] = values[fired + place]


@helper
def settle(programs: Programs, index: int, values: np.ndarray) -> int:
    """Reset, and make all passes of the first step but its last. Returns how many that was."""
    sensors, first, goal = programs.sensors, programs.start[index], 1
    values[sensors - 1] = programs.bias
    if programs.recurrent:
        for place in range(programs.start[index + 1] - first):
            values[sensors + place] = 0.0
        for slot in programs.outputs[index]:
            neuron = programs.neurons[first + slot - sensors]
            if neuron.delay < NEVER:
                goal = max(goal, np.int64(neuron.delay))
    for passes in range(1, goal):
        _pass(programs, index, values, passes)
    return goal - 1


@inlined
def step(programs: Programs, index: int, values: np.ndarray, passes: int) -> int:
    """Update the neurons from the inputs in `values`. Returns the passes made since the reset."""
    passes = 1 + (passes or settle(programs, index, values))
    _pass(programs, index, values, passes)
    return passes


@inlined
def reported(programs: Programs, index: int, slot: int, value: float) -> float:
    """An output neuron's value as the network's output."""
    neuron = programs.neurons[np.uint64(programs.start[index] + slot - programs.sensors)]
    return 0.5 * value + 0.5 if neuron.activation == TANH else value


@inlined
def output(programs: Programs, index: int, values: np.ndarray, which: int) -> float:
    slot = programs.outputs[index, which]
    return reported(programs, index, slot, values[slot])


@frequent
def step_once(programs: Programs, index: int, values: np.ndarray, passes: int) -> int:
    """`step`, with the outputs written to the end of `values`."""
    passes = step(programs, index, values, passes)
    count = programs.outputs.shape[1]
    for which in range(count):
        values[len(values) - count + which] = output(programs, index, values, which)
    return passes


@inlined
def _step_rows(programs: Programs, index: int, values: np.ndarray) -> None:
    """A feed-forward `step` for a vector of rows. Here `values` is by slot and then by row."""
    first = programs.start[index]
    for place in range(programs.start[index + 1] - first):
        neuron, total = programs.neurons[np.uint64(first + place)], filled(0.0, WIDTH)
        for edge in range(neuron.first, neuron.last):
            weight, source = programs.edges[edge].weight, programs.edges[edge].source
            total = total + weight * load(values, source * WIDTH, WIDTH)
        store(values, (programs.sensors + place) * WIDTH, activate(_awake(neuron, NEVER), total))


@inlined
def _respond_feed_forward(
    programs: Programs, first: int, rows: np.ndarray, values: np.ndarray, outputs: np.ndarray
) -> None:
    store(values, rows.shape[1] * WIDTH, filled(programs.bias, WIDTH))
    for top in range(0, len(rows), WIDTH):
        height = min(WIDTH, len(rows) - top)
        for row in range(height):
            for column in range(rows.shape[1]):
                values[column * WIDTH + row] = rows[top + row, column]
        for offset in range(len(outputs)):
            _step_rows(programs, first + offset, values)
            for which, slot in enumerate(programs.outputs[first + offset]):
                for row in range(height):
                    value = reported(programs, first + offset, slot, values[slot * WIDTH + row])
                    outputs[offset, top + row, which] = value


@frequent
def respond(
    programs: Programs, first: int, rows: np.ndarray, values: np.ndarray, outputs: np.ndarray
) -> None:
    """Fill outputs[network, row, output] for networks from `first` on, each row after a reset.

    Here `values` has room for a vector in each slot.
    """
    if not programs.recurrent:
        _respond_feed_forward(programs, first, rows, values, outputs)
        return
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            values[column] = rows[row, column]
        for offset in range(len(outputs)):
            step(programs, first + offset, values, np.int64(0))
            for which in range(outputs.shape[2]):
                outputs[offset, row, which] = output(programs, first + offset, values, which)
