"""Feed-forward networks over a block of rows at once, in single precision, forward and back.

`values` and `slopes` have one row for each slot and one column for each row of the table. The
number of columns is even.
"""

from typing import Any

import numpy as np

from neatcore.activations import GAUSS, RELU, SIGMOID, SIGMOID_SLOPE, TANH
from neatcore.jit import fma, helper, inlined, vectorised
from neatcore.network.fastmath import exp32, f32, tanh32
from neatcore.network.program import NEVER, Programs

_SLOPE = f32(SIGMOID_SLOPE)


@inlined
def _term(neuron: Any, edges: np.ndarray, edge: int, values: np.ndarray) -> tuple[Any, np.ndarray]:
    """An edge's weight and source values. Past the neuron's last edge the weight is 0."""
    found = edges[min(edge, np.int64(neuron.last) - 1)]
    return f32(found.weight) if edge < neuron.last else f32(0), values[found.source]


@vectorised
def _sum_inputs(neuron: Any, edges: np.ndarray, values: np.ndarray, total: np.ndarray) -> None:
    """Four edges in each sweep: loading and storing the total is what takes the time."""
    for edge in range(np.int64(neuron.first), np.int64(neuron.last), 4):
        wa, a = _term(neuron, edges, edge, values)
        wb, b = _term(neuron, edges, edge + 1, values)
        wc, c = _term(neuron, edges, edge + 2, values)
        wd, d = _term(neuron, edges, edge + 3, values)
        if edge == neuron.first:
            for row in range(len(total)):
                total[row] = wa * a[row] + wb * b[row] + wc * c[row] + wd * d[row]
        else:
            for row in range(len(total)):
                total[row] += wa * a[row] + wb * b[row] + wc * c[row] + wd * d[row]


@helper
def _activate(activation: int, total: np.ndarray, value: np.ndarray) -> None:
    if activation <= TANH:
        # The logistic function is (tanh(x / 2) + 1) / 2.
        gain, scale = (_SLOPE / f32(2), f32(0.5)) if activation == SIGMOID else (f32(1), f32(1))
        half = np.uint64(len(total) // 2)
        for row in range(half):  # Two at a time, or each step would wait for the one before.
            low, high = tanh32(gain * total[row]), tanh32(gain * total[half + row])
            value[row] = fma(scale, low, f32(1) - scale)
            value[half + row] = fma(scale, high, f32(1) - scale)
    elif activation == GAUSS:
        for row in range(len(total)):
            value[row] = exp32(-total[row] * total[row])
    else:
        floor = f32(0) if activation == RELU else f32(-np.inf)
        for row in range(len(total)):
            value[row] = floor if total[row] < floor else total[row]


@helper
def forward_rows(programs: Programs, index: int, values: np.ndarray, total: np.ndarray) -> None:
    """Fill the neurons' `values` from the sensors'. `total` is one row of scratch."""
    for place in range(programs.start[index + 1] - programs.start[index]):
        neuron = programs.neurons[programs.start[index] + place]
        value = values[programs.sensors + place]
        if neuron.delay == NEVER:
            for row in range(len(value)):
                value[row] = 0
        else:
            _sum_inputs(neuron, programs.edges, values, total)
            _activate(neuron.activation, total, value)


@vectorised
def _through_activation(
    neuron: Any,
    edges: np.ndarray,
    values: np.ndarray,
    value: np.ndarray,
    slope: np.ndarray,
    total: np.ndarray,
) -> None:
    """Turn the slope along a neuron's value into the slope along its sum."""
    if neuron.activation == SIGMOID:
        for row in range(len(slope)):
            slope[row] *= _SLOPE * value[row] * (f32(1) - value[row])
    elif neuron.activation == TANH:
        for row in range(len(slope)):
            slope[row] *= f32(1) - value[row] * value[row]
    elif neuron.activation == GAUSS:
        _sum_inputs(neuron, edges, values, total)
        for row in range(len(slope)):
            slope[row] *= f32(-2) * total[row] * value[row]
    elif neuron.activation == RELU:
        for row in range(len(slope)):
            slope[row] = slope[row] if value[row] > 0 else f32(0)


@vectorised
def backward_rows(
    programs: Programs,
    index: int,
    values: np.ndarray,
    slopes: np.ndarray,
    total: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Add to `gradient`, by edge, given the loss's `slopes` at the outputs and 0 elsewhere."""
    first = programs.start[index]
    first_edge = np.int64(programs.neurons[first].first)
    for place in range(programs.start[index + 1] - first - 1, -1, -1):
        neuron, slot = programs.neurons[first + place], programs.sensors + place
        if neuron.delay == NEVER:
            continue
        slope = slopes[slot]
        _through_activation(neuron, programs.edges, values, values[slot], slope, total)
        for edge in range(np.int64(neuron.first), np.int64(neuron.last)):
            source, weight = programs.edges[edge].source, f32(programs.edges[edge].weight)
            value, earlier, along = values[source], slopes[source], f32(0)
            for row in range(len(slope)):
                along += slope[row] * value[row]
            gradient[edge - first_edge] += along
            if source >= programs.sensors:
                for row in range(len(slope)):
                    earlier[row] += weight * slope[row]
