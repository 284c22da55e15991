"""Which inputs a population uses: the three measures of Papavasileiou and Jansen."""

import numpy as np

from neatcore.genome.population import Genome, Population
from neatcore.interface import Interface
from neatcore.result import FeatureMeasures

WEIGHT_THRESHOLD = 0.5


def measure_features(
    population: Population, champion: Genome, interface: Interface, relevant: list[str] | None
) -> list[FeatureMeasures]:
    """One entry for each raw input; the nodes of a category count together."""
    owners, inputs = np.array(interface.sensor_owners), len(interface.inputs)

    def from_inputs(links: np.ndarray, above: float) -> np.ndarray:
        return links["enabled"] & (links["source"] < len(owners)) & (abs(links["weight"]) > above)

    def frequency(above: float) -> np.ndarray:
        chosen = np.flatnonzero(from_inputs(population.links, above))
        genome = population.link_start.searchsorted(chosen, "right") - 1
        pairs = np.sort(genome * inputs + owners[population.links["source"][chosen]])
        distinct = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(distinct % inputs, minlength=inputs) / population.size

    own = champion.links[from_inputs(champion.links, 0.0)]
    sums = np.bincount(owners[own["source"]], abs(own["weight"]), inputs)
    measures = zip(interface.inputs, frequency(0.0), frequency(WEIGHT_THRESHOLD), sums, strict=True)
    return [
        FeatureMeasures(
            name=item.name,
            relevant=None if relevant is None else item.name in relevant,
            frequency=plain,
            thresholded_frequency=thresholded,
            weight_sum=total,
        )
        for item, plain, thresholded, total in measures
    ]
