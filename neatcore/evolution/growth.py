"""Structure for a weight search to work on: whole units in place of single genes."""

from typing import Any

import numpy as np

from neatcore.activations import ACTIVATIONS, GAUSS
from neatcore.genome.population import LINK, NODE, Genome, Population, join
from neatcore.settings import Settings

MOST_UNIT_INPUTS = 128
_ANOTHER_UNIT = 0.55  # the chance, after each
_INWARD_NORM, _OUTWARD_SPREAD = 5.0, 1.0


def _new_links(
    source: np.ndarray, target: np.ndarray, weight: np.ndarray, tally: Any
) -> np.ndarray:
    links = np.zeros(len(weight), LINK)
    links["innovation"] = tally["next_innovation"] + np.arange(len(links))
    links["source"], links["target"], links["weight"] = source, target, weight
    links["enabled"], links["recurrent"] = True, source == target
    tally["next_innovation"] += len(links)
    return links


def _output_slots(genome: Genome, like: Population) -> np.ndarray:
    return like.sensors + np.flatnonzero(genome.nodes["id"] < like.sensors + like.outputs)


def add_bias_links(genome: Genome, like: Population, tally: Any) -> Genome:
    """Give a bias link of weight 0 to each output that has none."""
    bias, links = like.sensors - 1, genome.links
    targets = np.setdiff1d(_output_slots(genome, like), links["target"][links["source"] == bias])
    new = _new_links(np.full(len(targets), bias), targets, np.zeros(len(targets)), tally)
    return Genome(join([links, new], LINK), genome.nodes)


def add_unit(
    genome: Genome, like: Population, settings: Settings, tally: Any, random: np.random.Generator
) -> Genome:
    """A hidden node that hears the sensors and feeds every output."""
    links, nodes = add_bias_links(genome, like, tally)
    outputs, bias = _output_slots(genome, like), like.sensors - 1
    slot = outputs[0]
    for end in ("source", "target"):
        links[end] += links[end] >= slot
    heard = np.append(np.sort(random.permutation(bias)[:MOST_UNIT_INPUTS]), bias)
    if settings.initial_self_links:
        heard = np.append(heard, slot)
    inward = random.normal(0, _INWARD_NORM / np.sqrt(len(heard)), len(heard))
    outward = random.normal(0, _OUTWARD_SPREAD, len(outputs))
    new = _new_links(
        np.r_[heard, np.full(len(outputs), slot)],
        np.r_[np.full(len(heard), slot), outputs + 1],
        np.r_[inward, outward].clip(-settings.weight_limit, settings.weight_limit),
        tally,
    )
    gaussian = random.random() < settings.gaussian_unit_rate
    activation = GAUSS if gaussian else ACTIVATIONS.index(settings.hidden_activation)
    node = np.array([(tally["next_node"], activation)], NODE)
    tally["next_node"] += 1
    place = slot - like.sensors
    return Genome(join([links, new], LINK), join([nodes[:place], node, nodes[place:]], NODE))


def add_units(
    genome: Genome, like: Population, settings: Settings, tally: Any, random: np.random.Generator
) -> Genome:
    if random.random() < settings.add_unit_rate:
        for _ in range(random.geometric(1 - _ANOTHER_UNIT)):
            genome = add_unit(genome, like, settings, tally, random)
    return genome


def drop_idle_nodes(genome: Genome, like: Population) -> Genome:
    """Remove each hidden node that no enabled link leaves or enters, with all of its links."""
    links, nodes = genome
    while True:
        live, slots = links[links["enabled"]], like.sensors + len(nodes)
        busy = np.bincount(live["source"], minlength=slots) > 0
        busy &= np.bincount(live["target"], minlength=slots) > 0
        busy[: like.sensors] = busy[_output_slots(Genome(links, nodes), like)] = True
        if busy.all():
            return Genome(links, nodes)
        links = links[busy[links["source"]] & busy[links["target"]]]
        nodes, moved = nodes[busy[like.sensors :]], busy.cumsum() - 1
        links["source"], links["target"] = moved[links["source"]], moved[links["target"]]
