"""Genomes as flat programs: for each neuron, its enabled incoming links side by side."""

from typing import NamedTuple

import numpy as np

from neatcore.genome.population import Population
from neatcore.jit import frequent, helper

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
    programs = Programs(
        np.zeros(len(population.nodes), NEURON),
        np.empty(len(population.links), EDGE),
        population.node_start,
        np.empty((population.size, population.outputs), np.uint32),
        population.sensors,
        bias,
        recurrent,
        0,
        0,
    )
    return Programs(*programs[:-2], *_build(population, programs))


@frequent
def _build(population: Population, programs: Programs) -> tuple[int, int]:
    """Returns the most slots and the most edges of any network."""
    sensors, most_neurons, most_edges = population.sensors, 0, 0
    for index in range(len(programs.outputs)):
        first, last = population.node_start[index], population.node_start[index + 1]
        nodes, neurons = population.nodes[first:last], programs.neurons[first:last]
        for place in range(len(nodes)):
            neurons[place].activation, neurons[place].delay = nodes[place].activation, NEVER
            if nodes[place].id < sensors + population.outputs:
                programs.outputs[index, nodes[place].id - sensors] = sensors + place
        first, last = population.link_start[index], population.link_start[index + 1]
        _group_by_target(population.links[first:last], neurons, programs.edges, first, sensors)
        while _shorten_delays(neurons, programs.edges, sensors) and programs.recurrent:
            pass
        most_neurons, most_edges = max(most_neurons, len(nodes)), max(most_edges, last - first)
    return sensors + most_neurons, most_edges


@helper
def _group_by_target(
    links: np.ndarray, neurons: np.ndarray, edges: np.ndarray, edge: int, sensors: int
) -> None:
    """A counting sort of the enabled links into `edges`, from `edge` on."""
    for index in range(len(links)):
        neurons[np.uint64(links[index].target - sensors)].last += links[index].enabled
    for neuron in neurons:
        count = neuron.last
        neuron.first = neuron.last = edge
        edge += count
    for index in range(len(links)):
        link = links[index]
        if link.enabled:
            neuron = neurons[np.uint64(link.target - sensors)]
            new = edges[neuron.last]
            new.weight, new.source, new.link = link.weight, link.source, index
            neuron.last += 1


@helper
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
