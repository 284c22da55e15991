"""Losses of whole populations over a table, and their gradients."""

import math
from typing import NamedTuple

import numpy as np

from neatcore.activations import TANH
from neatcore.jit import frequent, helper, inlined, vectorised
from neatcore.network.fastmath import exp32, f32, log32
from neatcore.network.program import Programs
from neatcore.network.rows import backward_rows, forward_rows

ABSOLUTE, SQUARED, LOG = range(3)
_MOST_WIDTH, _VECTOR = 256, 32


class Blocks(NamedTuple):
    """A table cut into blocks of rows that fit the processor's cache, with rows innermost."""

    sensors: np.ndarray
    """By block, sensor (the bias last) and row."""
    targets: np.ndarray
    """By block, output and row."""
    weights: np.ndarray
    """By block and row: how many examples the row stands for; 0 for padding."""
    examples: float


class Desk(NamedTuple):
    """One thread's scratch, each with a column for each row of a block."""

    values: np.ndarray
    slopes: np.ndarray
    outputs: np.ndarray
    """By output: its value, and then the loss's slope along it."""
    spare: np.ndarray


def _aligned_zeros(*shape: int) -> np.ndarray:
    """Vector loads that straddle two cache lines are slower."""
    size = math.prod(shape)
    memory = np.zeros(size + 16, f32)
    return memory[-memory.ctypes.data % 64 // 4 :][:size].reshape(shape)


def cut(sensors: np.ndarray, targets: np.ndarray, weights: np.ndarray, bias: float) -> Blocks:
    count = -(-len(sensors) // _MOST_WIDTH)
    width = -(-len(sensors) // (count * _VECTOR)) * _VECTOR
    blocks = Blocks(
        _aligned_zeros(count, sensors.shape[1] + 1, width),
        _aligned_zeros(count, targets.shape[1], width),
        _aligned_zeros(count, width),
        float(weights.sum()),
    )
    blocks.sensors[:, -1] = bias
    for block in range(count):
        rows = slice(block * width, (block + 1) * width)
        filled = len(weights[rows])
        blocks.sensors[block, :-1, :filled] = sensors[rows].T
        blocks.targets[block, :, :filled] = targets[rows].T
        blocks.weights[block, :filled] = weights[rows]
    return blocks


def new_desk(slots: int, blocks: Blocks) -> Desk:
    _, outputs, width = blocks.targets.shape
    return Desk(*(_aligned_zeros(rows, width) for rows in (slots, slots, outputs, 3)))


@helper
def _load(blocks: Blocks, block: int, desk: Desk) -> None:
    for sensor in range(blocks.sensors.shape[1]):
        source, target = blocks.sensors[block, sensor], desk.values[sensor]
        for row in range(len(target)):
            target[row] = source[row]


@inlined
def _output_scale(programs: Programs, index: int, which: int) -> np.float32:
    place = programs.start[index] + programs.outputs[index, which] - programs.sensors
    return f32(0.5) if programs.neurons[place].activation == TANH else f32(1)


@vectorised
def _distance(
    outputs: np.ndarray, targets: np.ndarray, weights: np.ndarray, squared: bool
) -> tuple[float, float]:
    loss = wrong = f32(0)
    for which in range(len(outputs)):
        output, target = outputs[which], targets[which]
        for row in range(len(weights)):
            error = output[row] - target[row]
            loss += weights[row] * (error * error if squared else abs(error))
            wrong += weights[row] if (output[row] >= f32(0.5)) != (target[row] > 0) else f32(0)
            output[row] = f32(2) * weights[row] * error
    return loss, wrong


@vectorised
def _cross_entropy(desk: Desk, targets: np.ndarray, weights: np.ndarray) -> float:
    """Softmax over the outputs. A single output competes with a constant 0."""
    outputs, largest, total = desk.outputs, desk.spare[1], desk.spare[2]
    alone = f32(1) if len(outputs) == 1 else f32(0)
    for row in range(len(weights)):
        largest[row] = f32(0) if alone else outputs[0, row]
    for output in outputs:
        for row in range(len(weights)):
            largest[row] = output[row] if output[row] > largest[row] else largest[row]
    loss = f32(0)
    for row in range(len(weights)):
        total[row] = alone * exp32(-largest[row])
    for which in range(len(outputs)):
        output, target = outputs[which], targets[which]
        for row in range(len(weights)):
            loss -= weights[row] * target[row] * output[row]
            output[row] = exp32(output[row] - largest[row])
            total[row] += output[row]
    for row in range(len(weights)):
        loss += weights[row] * (largest[row] + log32(total[row]))
    for which in range(len(outputs)):
        output, target = outputs[which], targets[which]
        for row in range(len(weights)):
            output[row] = weights[row] * (output[row] / total[row] - target[row])
    return loss


@helper
def _block_loss(
    programs: Programs, index: int, blocks: Blocks, block: int, kind: int, desk: Desk
) -> tuple[float, float]:
    """The loss, and for bounded outputs the examples on the wrong side of 0.5."""
    forward_rows(programs, index, desk.values, desk.spare[0])
    for which in range(len(desk.outputs)):
        scale = _output_scale(programs, index, which)
        value, output = desk.values[programs.outputs[index, which]], desk.outputs[which]
        for row in range(len(output)):
            output[row] = scale * value[row] + (f32(1) - scale)
    targets, weights = blocks.targets[block], blocks.weights[block]
    if kind == LOG:
        return _cross_entropy(desk, targets, weights), f32(0)
    return _distance(desk.outputs, targets, weights, kind == SQUARED)


@inlined
def _blocks_of(blocks: Blocks, share: int, shares: int) -> range:
    count = len(blocks.weights)
    return range(count * share // shares, count * (share + 1) // shares)


@frequent
def add_losses(
    programs: Programs,
    first: int,
    blocks: Blocks,
    kind: int,
    desk: Desk,
    shares: tuple[int, int],
    networks: tuple[int, int],
    sums: np.ndarray,
) -> None:
    """For a span of equal shares of the blocks and a span of networks, counted from `first`, add
    the loss and the count of wrong answers to sums[share, network].
    """
    for share in range(shares[0], shares[1]):
        for block in _blocks_of(blocks, share, len(sums)):
            _load(blocks, block, desk)
            for network in range(networks[0], networks[1]):
                loss, wrong = _block_loss(programs, first + network, blocks, block, kind, desk)
                sums[share, network, 0] += loss
                sums[share, network, 1] += wrong


@frequent
def to_fitness(
    sums: np.ndarray, blocks: Blocks, kind: int, fitness: np.ndarray, passed: np.ndarray
) -> None:
    """From the sums of `add_losses`. For LOG, this gives the logarithm of the fitness."""
    for network in range(len(fitness)):
        loss = wrong = 0.0
        for share in sums:
            loss, wrong = loss + share[network, 0], wrong + share[network, 1]
        passed[network] = wrong == 0
        if kind == ABSOLUTE:
            fitness[network] = (blocks.examples * blocks.targets.shape[1] - loss) ** 2
        else:
            fitness[network] = (kind == SQUARED) - loss / blocks.examples


@helper
def _backward(programs: Programs, index: int, desk: Desk, gradient: np.ndarray) -> None:
    for place in range(programs.start[index + 1] - programs.start[index]):
        slope = desk.slopes[programs.sensors + place]
        for row in range(len(slope)):
            slope[row] = 0
    for which in range(len(desk.outputs)):
        scale = _output_scale(programs, index, which)
        slope, output = desk.slopes[programs.outputs[index, which]], desk.outputs[which]
        for row in range(len(slope)):
            slope[row] = scale * output[row]
    backward_rows(programs, index, desk.values, desk.slopes, desk.spare[0], gradient)


@frequent
def add_gradient(
    programs: Programs,
    index: int,
    blocks: Blocks,
    kind: int,
    desk: Desk,
    shares: tuple[int, int],
    sums: np.ndarray,
) -> None:
    """For a span of equal shares of the blocks, add one network's SQUARED or LOG gradient to
    sums[share], and that loss to its last place.
    """
    for share in range(shares[0], shares[1]):
        for block in _blocks_of(blocks, share, len(sums)):
            _load(blocks, block, desk)
            sums[share, -1] += _block_loss(programs, index, blocks, block, kind, desk)[0]
            _backward(programs, index, desk, sums[share])
