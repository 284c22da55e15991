"""A champion's genes as table rows, alone or lined up with another's."""

from typing import Literal, NamedTuple

import neatcore
from neatcore.exports.drawing import node_name


class Gene(NamedTuple):
    link: neatcore.Link
    source: str
    target: str

    @property
    def enabled(self) -> bool:
        return self.link.enabled


class Column(NamedTuple):
    """One innovation number in the alignment of Stanley and Miikkulainen's figure 4."""

    innovation: int
    kind: Literal["matching", "disjoint", "excess"]
    first: Gene | None
    second: Gene | None

    @property
    def enabled(self) -> bool:
        return any(gene and gene.enabled for gene in (self.first, self.second))


def genes(champion: neatcore.Champion) -> list[Gene]:
    names = {node.id: node_name(node) for node in champion.nodes}
    return [Gene(link, names[link.source], names[link.target]) for link in champion.links]


def align(first: list[Gene], second: list[Gene]) -> list[Column]:
    one, other = ({gene.link.innovation: gene for gene in side} for side in (first, second))
    shared_range = min(max(one, default=-1), max(other, default=-1))
    return [
        Column(
            number,
            "matching"
            if number in one and number in other
            else "disjoint"
            if number <= shared_range
            else "excess",
            one.get(number),
            other.get(number),
        )
        for number in sorted(one | other)
    ]


def shortlist[Item: (Gene, Column)](items: list[Item], most: int) -> list[Item]:
    """At most `most` items, in their order. Disabled ones are the first to be left out."""
    places = sorted(range(len(items)), key=lambda place: not items[place].enabled)
    return [items[place] for place in sorted(places[:most])]
