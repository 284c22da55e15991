"""The first generation."""

import numpy as np

from neatcore.activations import ACTIVATIONS, IDENTITY
from neatcore.genome.population import LINK, NODE, Population
from neatcore.interface import Interface
from neatcore.settings import Settings

MOST_RANDOM_HIDDEN = 10


def first_generation(
    settings: Settings, interface: Interface, random: np.random.Generator
) -> Population:
    """Each genome takes some of one list of links, so equal links have equal innovation numbers."""
    size, sensors = settings.population_size, len(interface.sensors) + 1
    outputs = len(interface.outputs)
    is_random = settings.initial_links == "random"
    layer = MOST_RANDOM_HIDDEN if is_random else settings.initial_hidden_nodes
    hidden = random.integers(1, layer + 1, size) if is_random else np.full(size, layer)
    source, target = _possible_links(settings, sensors, layer, outputs)

    def present(slot: np.ndarray) -> np.ndarray:
        return (slot < sensors + hidden[:, None]) | (slot >= sensors + layer)

    if settings.initial_links == "one":
        genome, link = _one_input_each(size, source, sensors, layer > 0, random)
    elif is_random:
        drawn = (random.random((size, len(source))) < 0.5) | (source == target)
        genome, link = np.nonzero(drawn & present(source) & present(target))
    else:
        genome, link = np.nonzero(np.ones((size, len(source)), bool))

    links = np.zeros(len(link), LINK)
    links["innovation"], links["enabled"] = link + 1, True
    links["weight"] = random.uniform(-1, 1, len(link))
    links["recurrent"] = source[link] == target[link]
    absent = layer - hidden[genome]
    for end, slot in (("source", source[link]), ("target", target[link])):
        links[end] = np.where(slot >= sensors + layer, slot - absent, slot)

    neurons = np.zeros(layer + outputs, NODE)
    neurons["id"] = np.roll(sensors + np.arange(layer + outputs), layer)
    neurons["activation"][:layer] = ACTIVATIONS.index(settings.hidden_activation)
    bounded = ACTIVATIONS.index(settings.output_activation)
    neurons["activation"][layer:] = IDENTITY if interface.unbounded else bounded
    nodes = neurons[np.nonzero(present(sensors + np.arange(len(neurons))))[1]]

    link_start = np.searchsorted(genome, np.arange(size + 1))
    node_start = np.concatenate([[0], np.cumsum(hidden + outputs)])
    return Population(links, nodes, link_start, node_start, sensors, outputs)


def _possible_links(
    settings: Settings, sensors: int, layer: int, outputs: int
) -> tuple[np.ndarray, np.ndarray]:
    """Source and target slots, with the hidden layer between the sensors and the outputs."""
    inputs, bias = range(sensors - 1), [sensors - 1] if settings.initial_bias_links else []
    hidden = range(sensors, sensors + layer)
    last = range(hidden.stop, hidden.stop + outputs)
    if settings.initial_links == "random":
        sources = [*inputs, *bias, *hidden]
        pairs = [(s, t) for t in [*hidden, *last] for s in sources if s < t]
    else:
        pairs = [(s, t) for t in hidden for s in [*inputs, *bias]]
        pairs += [(s, t) for t in last for s in [*(hidden or inputs), *bias]]
    if settings.initial_self_links:
        pairs += [(slot, slot) for slot in last]
    source, target = np.array(pairs).T
    return source, target


def _one_input_each(
    size: int, source: np.ndarray, sensors: int, layered: bool, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """One input to one output, or to the whole hidden layer, and all links that leave no input."""
    from_input = np.flatnonzero(source < sensors - 1)
    choices = from_input.reshape(-1, sensors - 1).T if layered else from_input[:, None]
    others = np.flatnonzero(source >= sensors - 1)
    chosen = choices[random.integers(len(choices), size=size)]
    link = np.sort(np.hstack([chosen, np.tile(others, (size, 1))]))
    return np.repeat(np.arange(size), link.shape[1]), link.ravel()
