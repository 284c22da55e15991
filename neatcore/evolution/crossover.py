"""Crossover by historical markings."""

import numpy as np

from neatcore.evolution.mutation import Breeder
from neatcore.evolution.randomness import chance, two_uniforms
from neatcore.genome.editing import Draft
from neatcore.jit import inlined


@inlined
def cross(draft: Draft, other: np.ndarray, breeder: Breeder) -> bool:
    """Blend the links of the `other` parent into a copy of the fitter one.

    Unmatched genes come from the fitter parent alone, so the child has its topology, and with it
    its order of nodes. Returns whether the parents were at distance 0.
    """
    averaging = chance(breeder.stream, breeder.rules.averaging_rate)
    alike = len(other) == draft.count.links
    position = 0
    for index in range(draft.count.links):
        link = draft.links[index]
        while position < len(other) and other[position].innovation < link.innovation:
            position += 1
        if position == len(other) or other[position].innovation != link.innovation:
            alike = False
            continue
        match = other[position]
        alike &= match.weight == link.weight
        pick, luck = two_uniforms(breeder.stream)
        theirs = pick < 0.5
        share = 0.5 if averaging else 1.0 * theirs
        link.weight = (1.0 - share) * link.weight + share * match.weight
        inherited = averaging | (match.enabled if theirs else link.enabled)
        spared = (link.enabled & match.enabled) | (luck >= breeder.rules.stay_disabled_rate)
        link.enabled = inherited & spared
    return alike
