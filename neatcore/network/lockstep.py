"""Steps of many networks, each on its own observation.

The networks are wired into one circuit, whose neurons fire a vector at a time. Neurons with about
as many edges share a vector, since each must go through as many as the one with most.
"""

from typing import Any, NamedTuple

import numpy as np

from neatcore.jit import helper, inlined
from neatcore.network.forward import SILENT, activate, reported, settle
from neatcore.network.program import NEVER, Programs
from neatcore.simd import WIDE, WIDTH, filled, gather, load, store, where

LANE = np.dtype(
    [
        ("network", np.uint32),
        ("desk", np.uint32),  # its row of `memory` and `homes`
        ("passes", np.int64),  # since its reset, when the circuit was wired
    ]
)
_CELL = np.dtype([("lane", np.uint32), ("place", np.uint32), ("edges", np.int64)])
_MOST_SORTED = 31  # edges


class Plan(NamedTuple):
    """By vector of neurons. An idle place in one has no edges and stays silent."""

    activations: np.ndarray
    wakes: np.ndarray
    """The step, counted from 1 since the wiring, at which a signal first reaches the neuron."""
    ends: np.ndarray
    """Vector v takes the rows ends[v]:ends[v + 1] of `weights` and `sources`."""
    weights: np.ndarray
    sources: np.ndarray
    """Indices into the circuit's `values`."""
    stages: np.ndarray
    """Vectors stages[s]:stages[s + 1] do not wait for one another."""


class Circuit(NamedTuple):
    lanes: np.ndarray
    values: np.ndarray
    """The neurons by vector, and then `sensors`."""
    sensors: np.ndarray
    """By sensor and lane."""
    homes: np.ndarray
    """By desk and slot: the index into `values`."""
    memory: np.ndarray
    """By desk: the values as `forward.step` has them, while the circuit is not wired."""
    plan: Plan
    totals: np.ndarray
    """Scratch, like the rest."""
    cells: np.ndarray
    counts: np.ndarray


def new_circuit(count: int, programs: Programs) -> Circuit:
    lanes = np.zeros(count, LANE)
    lanes["desk"] = np.arange(count)
    depth = programs.slots - programs.sensors
    vectors, rows = (count // WIDTH + 1) * depth, count * programs.most_edges
    values = np.zeros(vectors * WIDTH + programs.sensors * count)
    sensors = values[vectors * WIDTH :].reshape(-1, count)
    sensors[-1] = programs.bias
    plan = Plan(
        np.empty((vectors, WIDTH)),
        np.empty((vectors, WIDTH)),
        np.zeros(vectors + 1, np.uint64),
        np.empty((rows, WIDTH)),
        np.empty((rows, WIDTH), np.uint32),
        np.zeros(depth + 1, np.int64),
    )
    return Circuit(
        lanes,
        values,
        sensors,
        np.empty((count, programs.slots), np.uint32),
        np.zeros((count, 2 * programs.slots)),
        plan,
        np.empty(vectors * WIDTH),
        np.empty((2, count * depth), _CELL),
        np.empty(_MOST_SORTED + 2, np.int64),
    )


@helper
def wire(programs: Programs, circuit: Circuit, busy: int) -> int:
    """Wire the first `busy` lanes, whose sensors must be in place. Returns the number of stages.

    Recurrent networks make one stage. Otherwise the nth stage has each network's nth neuron.
    """
    deepest, sensors = 0, len(circuit.values) - circuit.sensors.size
    for place, lane in enumerate(circuit.lanes[:busy]):
        deepest = max(deepest, _size(programs, lane))
        for slot in range(programs.sensors):
            circuit.homes[lane.desk, slot] = sensors + slot * len(circuit.lanes) + place
            circuit.memory[lane.desk, slot] = circuit.sensors[slot, place]
        if lane.passes == 0:
            lane.passes = settle(programs, np.int64(lane.network), circuit.memory[lane.desk])
    stages, span = (1, deepest) if programs.recurrent else (deepest, 1)
    for stage in range(stages):
        count = _choose_cells(programs, circuit, busy, stage, stage + span)
        cells, first = circuit.cells[1, :count], circuit.plan.stages[stage]
        for at, cell in enumerate(cells):
            desk, slot = circuit.lanes[cell.lane].desk, programs.sensors + cell.place
            circuit.homes[desk, slot] = first * WIDTH + at
            circuit.values[first * WIDTH + at] = circuit.memory[desk, slot]
        for at in range(0, count, WIDTH):
            _plan_vector(programs, circuit, first + at // WIDTH, cells[at : at + WIDTH])
        circuit.plan.stages[stage + 1] = first + (count + WIDTH - 1) // WIDTH
    return stages


@inlined
def _size(programs: Programs, lane: Any) -> int:
    return programs.start[lane.network + 1] - programs.start[lane.network]


@inlined
def _choose_cells(programs: Programs, circuit: Circuit, busy: int, first: int, last: int) -> int:
    """Count each lane's neurons first:last, and sort them by their edges into `cells[1]`."""
    found, counts, count = circuit.cells[0], circuit.counts, 0
    for edges in range(len(counts)):
        counts[edges] = 0
    for index, lane in enumerate(circuit.lanes[:busy]):
        for place in range(first, min(last, _size(programs, lane))):
            neuron, cell = programs.neurons[programs.start[lane.network] + place], found[count]
            cell.lane, cell.place, cell.edges = index, place, neuron.last - neuron.first
            counts[min(cell.edges, _MOST_SORTED) + 1] += 1
            count += 1
    for edges in range(1, len(counts)):
        counts[edges] += counts[edges - 1]
    for cell in found[:count]:
        circuit.cells[1, counts[min(cell.edges, _MOST_SORTED)]] = cell
        counts[min(cell.edges, _MOST_SORTED)] += 1
    return count


@inlined
def _plan_vector(programs: Programs, circuit: Circuit, vector: int, cells: np.ndarray) -> None:
    plan, most = circuit.plan, 0
    for cell in cells:
        most = max(most, cell.edges)
    first, bias = np.int64(plan.ends[vector]), len(circuit.values) - 1
    plan.ends[vector + 1] = first + most
    for row in range(first, first + most):
        for at in range(WIDTH):
            plan.weights[row, at], plan.sources[row, at] = 0.0, bias
    for at in range(WIDTH):
        plan.activations[vector, at], plan.wakes[vector, at] = SILENT, 0.0
    for at, cell in enumerate(cells):
        lane = circuit.lanes[cell.lane]
        neuron = programs.neurons[programs.start[lane.network] + cell.place]
        if neuron.delay < NEVER:
            plan.activations[vector, at] = neuron.activation
            plan.wakes[vector, at] = neuron.delay - lane.passes if programs.recurrent else 0
        for row, edge in enumerate(programs.edges[neuron.first : neuron.last], first):
            plan.weights[row, at] = edge.weight
            plan.sources[row, at] = circuit.homes[lane.desk, edge.source]


@helper
def unwire(programs: Programs, circuit: Circuit, busy: int, steps: int) -> None:
    """Put each lane's state back at its desk, after which the lanes may be rearranged."""
    for lane in circuit.lanes[:busy]:
        lane.passes += steps
        for slot in range(programs.sensors, programs.sensors + _size(programs, lane)):
            circuit.memory[lane.desk, slot] = circuit.values[circuit.homes[lane.desk, slot]]


@inlined
def step_circuit(circuit: Circuit, stages: int, step: int) -> None:
    """`forward.step` for all lanes."""
    plan, values, totals = circuit.plan, circuit.values, circuit.totals
    for stage in range(stages):
        first, last = np.uint64(plan.stages[stage]), np.uint64(plan.stages[stage + 1])
        for vector in range(first, last):
            total = filled(0.0, WIDTH)
            for row in range(plan.ends[vector], plan.ends[vector + np.uint64(1)]):
                heard = gather(values, plan.sources, np.int64(row) * WIDTH)
                total = total + load(plan.weights, np.int64(row) * WIDTH, WIDTH) * heard
            store(totals, np.int64(vector) * WIDTH, total)
        for vector in range(np.int64(first), np.int64(last), 2):
            if vector + 1 < last:
                _fire(circuit, step, vector * WIDTH, WIDE)
            else:
                _fire(circuit, step, vector * WIDTH, WIDTH)


@inlined
def _fire(circuit: Circuit, step: int, at: int, width: int) -> None:
    is_awake = load(circuit.plan.wakes, at, width) <= step
    activation = where(is_awake, load(circuit.plan.activations, at, width), SILENT)
    store(circuit.values, at, activate(activation, load(circuit.totals, at, width)))


@inlined
def output_of(programs: Programs, circuit: Circuit, lane: Any, which: int) -> float:
    slot = programs.outputs[lane.network, which]
    return reported(programs, lane.network, slot, circuit.values[circuit.homes[lane.desk, slot]])
