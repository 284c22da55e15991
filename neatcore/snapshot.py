"""A genome set aside during a run, and its conversion to and from a `Champion`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neatcore.activations import ACTIVATIONS
from neatcore.champion import Champion, Link, Node
from neatcore.genome.population import LINK, NODE, Genome, Population
from neatcore.interface import Interface
from neatcore.network.network import Network
from neatcore.network.program import build_programs


@dataclass
class Snapshot:
    """A champion still in arrays: cheap enough to take at every improvement."""

    genome: Genome
    interface: Interface
    recurrent: bool
    generation: int
    evaluations: int
    species: int
    fitness: float | None
    solved: bool = False
    task: str = ""

    def network(self) -> Network:
        return _network(self.genome, self.interface, self.recurrent)

    def champion(self) -> Champion:
        """A copy, so that two holders of a recurrent one do not share its memory."""
        return self._champion.model_copy()

    @cached_property
    def _champion(self) -> Champion:
        sensors, outputs = self.interface.sensors, self.interface.outputs
        nodes = [Node(id=slot, kind="input", name=name) for slot, name in enumerate(sensors)]
        nodes.append(Node(id=len(sensors), kind="bias", name="bias"))
        names = dict(enumerate(outputs, len(nodes)))
        for identity, activation in self.genome.nodes.tolist():
            nodes.append(
                Node(
                    id=identity,
                    kind="output" if identity in names else "hidden",
                    name=names.get(identity, ""),
                    activation=ACTIVATIONS[activation],
                )
            )
        links = tuple(
            Link(
                innovation=innovation,
                source=nodes[source].id,
                target=nodes[target].id,
                weight=weight,
                enabled=enabled,
                recurrent=recurrent,
            )
            for innovation, weight, source, target, enabled, recurrent in self.genome.links.tolist()
        )
        return Champion(
            task=self.task,
            generation=self.generation,
            evaluations=self.evaluations,
            species=self.species,
            fitness=self.fitness,
            solved=self.solved,
            recurrent=self.recurrent,
            interface=self.interface,
            nodes=tuple(nodes),
            links=links,
        )


def network_of(champion: Champion) -> Network:
    slot = {node.id: index for index, node in enumerate(champion.nodes)}
    nodes = [(n.id, ACTIVATIONS.index(n.activation)) for n in champion.nodes if n.activation]
    links = [
        (k.innovation, k.weight, slot[k.source], slot[k.target], k.enabled, k.recurrent)
        for k in champion.links
    ]
    genome = Genome(np.array(links, LINK), np.array(nodes, NODE))
    return _network(genome, champion.interface, champion.recurrent)


def _network(genome: Genome, interface: Interface, recurrent: bool) -> Network:
    population = Population.of([genome], len(interface.sensors) + 1, len(interface.outputs))
    return Network(build_programs(population, interface.bias, recurrent))
