"""Genes, and a population of genomes packed end to end."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from neatcore.jit import expanded

LINK = np.dtype(
    [
        ("innovation", np.int64),
        ("weight", np.float64),
        ("source", np.uint32),  # slots; see Population
        ("target", np.uint32),
        ("enabled", np.bool_),
        ("recurrent", np.bool_),
    ],
    align=True,
)
NODE = np.dtype([("id", np.int64), ("activation", np.int64)])


class Population(NamedTuple):
    """Genome g has `links[link_start[g]:link_start[g + 1]]`, and its nodes likewise.

    Links name nodes by slot: the inputs, then the bias, then the genome's own `nodes`, which are
    its outputs and hidden nodes. A sensor's id is its slot, and the outputs have the next ids.

    In every genome:
    - links are sorted by innovation number, and no two join the same nodes in the same direction;
    - each link not marked recurrent, enabled or not, runs from a lower slot to a higher one.
    """

    links: np.ndarray
    nodes: np.ndarray
    link_start: np.ndarray
    node_start: np.ndarray
    sensors: int
    """The inputs and the bias."""
    outputs: int

    @property
    def size(self) -> int:
        return len(self.link_start) - 1

    def genome(self, index: int) -> Genome:
        """A copy of one genome."""
        return Genome(
            join([self.links[self.link_start[index] : self.link_start[index + 1]]], LINK),
            join([self.nodes[self.node_start[index] : self.node_start[index + 1]]], NODE),
        )

    @classmethod
    def of(cls, genomes: Sequence[Genome], sensors: int, outputs: int) -> Self:
        return cls(
            join([genome.links for genome in genomes], LINK),
            join([genome.nodes for genome in genomes], NODE),
            _starts(genome.links for genome in genomes),
            _starts(genome.nodes for genome in genomes),
            sensors,
            outputs,
        )

    @classmethod
    def chain(cls, parts: Sequence[Population]) -> Self:
        """The genomes of all `parts`, in order."""

        def starts(offsets: Sequence[np.ndarray]) -> np.ndarray:
            shifted = [offsets[0]]
            for part in offsets[1:]:
                shifted.append(part[1:] + shifted[-1][-1])
            return np.concatenate(shifted)

        links, nodes, link_start, node_start, *_ = zip(*parts, strict=True)
        genes = join(links, LINK), join(nodes, NODE)
        return cls(*genes, starts(link_start), starts(node_start), *parts[0][4:])


def _starts(genes: Iterable[np.ndarray]) -> np.ndarray:
    return np.array([*accumulate(map(len, genes), initial=0)], np.int64)


@expanded
def links_of(population: Population, index: int) -> np.ndarray:
    return population.links[population.link_start[index] : population.link_start[index + 1]]


@expanded
def nodes_of(population: Population, index: int) -> np.ndarray:
    return population.nodes[population.node_start[index] : population.node_start[index + 1]]


class Genome(NamedTuple):
    links: np.ndarray
    nodes: np.ndarray


def join(arrays: Sequence[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Concatenate record arrays as bytes: NumPy would compare their fields pair by pair."""
    return np.frombuffer(bytearray().join([array.tobytes() for array in arrays]), dtype)
