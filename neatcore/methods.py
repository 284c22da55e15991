"""Methods: named sets of settings for the one engine."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from neatcore.traits import Traits

LIMITS = ("max_generations", "max_evaluations")


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    by_trait: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Further settings for tasks that declare a trait, applied in this order."""

    def values(self, traits: Traits, given: Mapping[str, Any], **limits: int) -> dict[str, Any]:
        """The settings that differ from `Settings()`, with a task's `limits` and a user's own."""
        values = dict(self.settings)
        for trait, settings in self.by_trait.items():
            if getattr(traits, trait):
                values |= settings
        values |= limits
        if any(limit in given for limit in LIMITS):
            values |= dict.fromkeys(LIMITS)
        return values | dict(given)


_MEMORY = {"network": "recurrent", "recurrent_link_rate": 0.2}
_LARGE_POPULATION = {
    "population_size": 1000,
    "weight_coefficient": 3.0,
    "compatibility_threshold": 4.0,
    "weight_power": 1.8,
    "survival_fraction": 0.4,
    "weight_mutation_rate": 0.8,
    "add_node_rate": 0.01,
    "add_link_rate": 0.3,
    "toggle_rate": 0.1,
    "reenable_rate": 0.05,
}
_NEAT = Method(
    "NEAT",
    "Stanley and Miikkulainen's method, with the settings of their own code.",
    by_trait={"sequential": {"network": "recurrent"}, "memory": _MEMORY | _LARGE_POPULATION},
)

_PAPER_TWO = {
    # Table I of Papavasileiou and Jansen.
    "max_generations": 250,
    "crossover_rate": 0.8,
    "weight_mutation_rate": 1.0,
    "perturb_rate": 0.9,
    "replace_rate": 0.0,
    "perturb_all_rate": 0.0,
    # From Christian Mayr's MATLAB NEAT, whose parameters that table matches in name and value.
    "mutate_child_rate": 1.0,
    "survival_fraction": 0.8,
    "rank_selection": True,
    "elite_quota": 5,
    "cull_interval": None,
    "refocus_generations": None,
    "reenable_each_rate": 0.25,
    "stay_disabled_rate": 0.0,
    "merge_ties": True,
    # The paper names no activation, and its results need a symmetric one. Weights range 2.4 times
    # as far as NEAT's, which makes up for tanh's gentler slope.
    "hidden_activation": "tanh",
    "weight_power": 6.0,
    "weight_limit": 20.0,
}


def _ablation(title: str, summary: str, **removed: Any) -> Method:
    """NEAT without one of its parts, whichever settings the task's traits bring."""
    by_trait = {trait: {**values, **removed} for trait, values in _NEAT.by_trait.items()}
    return replace(_NEAT, title=title, summary=summary, settings=removed, by_trait=by_trait)


_ADAPTIVE = Method(
    "Adaptive",
    "NEAT with a weight search inside its species. It needs the fewest evaluations, and no tuning.",
    {
        "max_generations": None,
        "max_evaluations": 50_000,
        "population_size": 12,
        "population_growth": 10.0,
        "survival_fraction": 0.3,
        "elite_quota": 2,
        "refocus_generations": None,
        "cull_interval": None,
        "target_species": 4,
        "initial_bias_links": False,
        "hidden_activation": "tanh",
        "output_activation": "tanh",
        "add_node_rate": 0.05,
        "add_link_rate": 0.15,
        "weight_power_span": 30.0,
        "weight_limit": 30.0,
        "stay_disabled_rate": 0.0,
        "weight_search_share": 0.85,
        "weight_search_patience": 6,
        "restart_rate": 0.3,
        "gaussian_unit_rate": 0.5,
        "add_unit_rate": 1.0,
    },
    {
        "memory": {
            **_MEMORY,
            "initial_self_links": True,
            "weight_search_step": 4.0,
            "restart_rate": 0.7,
            "add_unit_rate": 0.3,
        },
        # Noise hides slow progress, and a smaller step only drowns the signal.
        "noisy": {"population_size": 20, "weight_search_patience": 12, "last_chance_factor": 1.0},
        "supervised": {
            "population_size": 5,
            "target_species": 2,
            "initial_bias_links": True,
            "weight_search_share": 0.0,
            "gradient_passes": 500,
            "link_cost": 0.5,
            "add_unit_rate": 0.7,
        },
        "statistical": {
            "max_evaluations": 8_000,
            "hidden_activation": "relu",
            "gaussian_unit_rate": 0.0,
            "weight_decay": 6.0,
        },
    },
)

METHODS: dict[str, Method] = {
    "adaptive": _ADAPTIVE,
    "neat": _NEAT,
    "fs-neat": Method(
        "FS-NEAT",
        "Feature selection: each network starts with one input and adds the ones that help.",
        _PAPER_TWO | {"initial_links": "one"},
        {"memory": _MEMORY},
    ),
    "fd-neat": Method(
        "FD-NEAT",
        "Feature deselection: networks start with every input and drop the ones that do not help.",
        _PAPER_TWO | {"remove_input_rate": 0.1},
        {"memory": _MEMORY},
    ),
    "no-growth": _ablation(
        "No growth",
        "NEAT with a fixed layer of ten hidden nodes and no new structure.",
        initial_hidden_nodes=10,
        add_node_rate=0.0,
        add_link_rate=0.0,
    ),
    "initial-random": _ablation(
        "Initial random",
        "NEAT that starts from random topologies instead of minimal ones.",
        initial_links="random",
    ),
    "non-speciated": _ablation(
        "Non-speciated",
        "NEAT without species, started from random topologies.",
        initial_links="random",
        speciation=False,
    ),
    "nonmating": _ablation("Nonmating", "NEAT without crossover.", crossover_rate=0.0),
}
DEFAULT_METHOD = "adaptive"
