"""Genomes as flat programs: for each neuron, its enabled incoming links side by side."""

from typing import NamedTuple

import numpy as np

from neatcore.genome.population import Population
from neatcore.jit import frequent, inlined

NEVER = 2**31 - 1
NEURON = np.dtype(
    [
        ("first", np.uint32),  # its edges are edges[first:last]
        ("last", np.uint32),
        ("activation", np.uint32),
        ("delay", np.uint32),  # the fewest links from a sensor, or NEVER
    ]
)
EDGE = np.dtype([("weight", np.float64), ("source", np.uint32), ("link", np.uint32)])


class Programs(NamedTuple):
    """Network n has `neurons[start[n]:start[n + 1]]`, in the slots of its genome's nodes."""

    neurons: np.ndarray
    edges: np.ndarray
    """`link` is the index of the edge's gene within its genome."""
    start: np.ndarray
    outputs: np.ndarray
    """The slot of each output, by network."""
    sensors: int
    bias: float
    recurrent: bool
    slots: int
    """How many the largest network has."""
    most_edges: int


def build_programs(population: Population, bias: float, recurrent: bool) -> Programs:
    neurons, edges = np.empty(len(population.nodes), NEURON), np.empty(len(population.links), EDGE)
    outputs = np.empty((population.size, population.outputs), np.uint32)
    largest = _build(population, neurons, edges, outputs, recurrent)
    start, sensors = population.node_start.copy(), population.sensors
    return Programs(neurons, edges, start, outputs, sensors, bias, recurrent, *largest)


@frequent
def _build(
    population: Population,
    all_neurons: np.ndarray,
    edges: np.ndarray,
    outputs: np.ndarray,
    recurrent: bool,
) -> tuple[int, int]:
    """Returns the most slots and the most edges of any network."""
    sensors, most_neurons, most_edges = population.sensors, 0, 0
    for index in range(len(outputs)):
        first, last = population.node_start[index], population.node_start[index + 1]
        nodes, neurons = population.nodes[first:last], all_neurons[first:last]
        for place in range(len(nodes)):
            neuron = neurons[place]
            neuron.last, neuron.activation, neuron.delay = 0, nodes[place].activation, NEVER
            if nodes[place].id < sensors + population.outputs:
                outputs[index, nodes[place].id - sensors] = sensors + place
        first, last = population.link_start[index], population.link_start[index + 1]
        _group_by_target(population.links[first:last], neurons, edges, first, sensors)
        while _shorten_delays(neurons, edges, sensors) and recurrent:
            pass
        most_neurons, most_edges = max(most_neurons, len(nodes)), max(most_edges, last - first)
    return sensors + most_neurons, most_edges


@inlined
def _group_by_target(
    links: np.ndarray, neurons: np.ndarray, edges: np.ndarray, edge: int, sensors: int
) -> None:
    """A counting sort of the enabled links into `edges`, from `edge` on."""
    offset = np.uint64(sensors)  # Unsigned indices spare Numba its check for negative ones.
    for link in links:
        neurons[link.target - offset].last += link.enabled
    for neuron in neurons:
        count = neuron.last
        neuron.first = neuron.last = edge
        edge += count
    for index, link in enumerate(links):
        if link.enabled:
            neuron = neurons[link.target - offset]
            new = edges[neuron.last]
            new.weight, new.source, new.link = link.weight, link.source, index
            neuron.last += 1


@inlined
def _shorten_delays(neurons: np.ndarray, edges: np.ndarray, sensors: int) -> bool:
    """One sweep in order of computation, which is enough where no link runs backward."""
    changed = False
    for neuron in neurons:
        delay = np.int64(neuron.delay)
        for edge in range(neuron.first, neuron.last):
            place = edges[edge].source - sensors
            if place < 0:
                delay = 1
                break
            delay = min(delay, neurons[place].delay + 1)
        changed |= delay < neuron.delay
        neuron.delay = delay
    return changed
