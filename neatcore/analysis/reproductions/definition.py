"""What a reproduction consists of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Where = Mapping[str, Any]
"""Picks one variant by its method, settings and task options."""


class Published(NamedTuple):
    """A value that the paper's text or tables state."""

    where: Where
    statistic: str
    """A key of STATISTICS."""
    value: float
    sd: float | None = None


class OtherMethod(NamedTuple):
    """A method that the paper compares with, and that the lab does not run."""

    name: str
    statistic: str
    value: float


class Claim(NamedTuple):
    """A finding in words: in each pair, the first variant has more of `quantity`."""

    text: str
    quantity: str
    """A key of QUANTITIES."""
    pairs: Sequence[tuple[Where, Where]]


@dataclass(frozen=True)
class Reproduction:
    title: str
    source: str
    summary: str
    spec: Mapping[str, Any]
    published: Sequence[Published]
    others: Sequence[OtherMethod] = ()
    claims: Sequence[Claim] = ()
    axis: str | None = None
    """The swept setting or option along which the paper draws its figures."""
    contrasts: Sequence[str] = ()
    """Variants that differ in one of these alone are tested against each other."""

    def sized(self, seeds: int | None = None) -> dict[str, Any]:
        """The spec under its name, with the paper's number of seeds unless given another."""
        runs = self.spec["runs"] if seeds is None else seeds
        return {**self.spec, "name": f"Reproduction: {self.title}", "runs": runs}
