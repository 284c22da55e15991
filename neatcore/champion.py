"""A champion: an immutable network with all that is needed to use it. Its JSON is the file format.

The rule of activation, which the kernels and every export follow:

- A neuron applies its activation to the weighted sum over its enabled incoming links.
- A neuron holds 0 until a signal from an input or the bias has reached it; see `delays`.
- Feed-forward: neurons are computed in the order of `nodes`.
- Recurrent: all neurons update together from the current inputs and the neurons' previous values,
  once a step. The first step after a reset repeats until the signal has reached every output
  that it can reach.
- A `tanh` output is reported as (value + 1) / 2, so that bounded outputs lie between 0 and 1.
"""

from __future__ import annotations  # Or `inspect.signature` would need the lazy imports.

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from neatcore.activations import Activation
from neatcore.interface import Interface

if TYPE_CHECKING:
    from neatcore.network.network import Network


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Node(_Model):
    id: int
    kind: Literal["input", "bias", "hidden", "output"]
    name: str = ""
    activation: Activation | None = None
    """None for inputs and the bias."""


class Link(_Model):
    innovation: int
    source: int
    target: int
    weight: float
    enabled: bool = True
    recurrent: bool = False
    """It closed a loop or leaves an output. Other links run forward in the order of the nodes."""


class Champion(_Model):
    format: Literal["neatlab-champion"] = "neatlab-champion"
    version: Literal[1] = 1
    task: str = ""
    generation: int
    evaluations: int
    species: int
    fitness: float | None
    solved: bool = False
    recurrent: bool
    interface: Interface
    nodes: tuple[Node, ...]
    """Ids count the inputs from 0, then the bias, then the outputs; hidden nodes follow.

    The order is inputs, bias, then all neurons in an order of computation.
    """
    links: tuple[Link, ...]
    """By innovation number."""

    @model_validator(mode="after")
    def _is_well_formed(self) -> Self:
        inputs, outputs = len(self.interface.sensors), len(self.interface.outputs)
        place = {node.id: index for index, node in enumerate(self.nodes)}
        sensors = [(node.id, node.kind) for node in self.nodes[: inputs + 1]]
        if sensors != list(enumerate(["input"] * inputs + ["bias"])):
            raise ValueError("The nodes must begin with the interface's inputs and the bias")
        if [node.id for node in self.outputs] != list(range(inputs + 1, inputs + 1 + outputs)):
            raise ValueError("The output nodes do not match the interface")
        if len(place) < len(self.nodes) or not all(n.activation for n in self.nodes[inputs + 1 :]):
            raise ValueError("Each neuron needs an id of its own and an activation")
        for link in self.links:
            if link.source not in place or place.get(link.target, 0) <= inputs:
                raise ValueError(f"Link {link.innovation} must run from a node to a neuron")
            if not self.recurrent and place[link.source] >= place[link.target]:
                raise ValueError(f"Link {link.innovation} runs backward in a feed-forward network")
        return self

    @property
    def outputs(self) -> list[Node]:
        """The output nodes in the order of `interface.outputs`."""
        return sorted((n for n in self.nodes if n.kind == "output"), key=lambda node: node.id)

    @property
    def hidden_nodes(self) -> int:
        return sum(node.kind == "hidden" for node in self.nodes)

    @property
    def enabled_links(self) -> list[Link]:
        return [link for link in self.links if link.enabled]

    @property
    def delays(self) -> dict[int, int]:
        """By node id, the fewest links from a sensor: the pass on which a neuron first fires.

        A neuron that is missing here is never reached, and always holds 0.
        """
        sensors = (node.id for node in self.nodes if node.activation is None)
        return _distances(sensors, ((link.source, link.target) for link in self.enabled_links))

    @property
    def inputs_used(self) -> list[str]:
        """The raw inputs with a path of enabled links to an output."""
        backward = ((link.target, link.source) for link in self.enabled_links)
        useful = _distances((node.id for node in self.outputs), backward)
        used = {owner for node, owner in enumerate(self.interface.sensor_owners) if node in useful}
        return [self.interface.inputs[index].name for index in sorted(used)]

    def network(self) -> Network:
        """A fresh network that takes scaled sensors and gives bare outputs."""
        from neatcore.snapshot import network_of

        return network_of(self)

    @cached_property
    def _network(self) -> Network:
        return self.network()

    def predict(self, observation: Sequence[Any]) -> Any:
        """The task's own answer for raw values. A recurrent network remembers until `reset`."""
        return self.interface.decode(self._network.activate(self.interface.encode(observation)))

    def reset(self) -> None:
        self._network.reset()


def _distances(starts: Iterable[int], edges: Iterable[tuple[int, int]]) -> dict[int, int]:
    following = defaultdict(list)
    for source, target in edges:
        following[source].append(target)
    distance = dict.fromkeys(starts, 0)
    queue = list(distance)
    for node in queue:
        for target in following[node]:
            if target not in distance:
                distance[target] = distance[node] + 1
                queue.append(target)
    return distance
