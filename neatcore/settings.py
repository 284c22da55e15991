"""Every setting of the search. The defaults are those of the original NEAT code."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from neatcore.activations import Activation


def _blank_is_none(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().lower() in ("", "none") else value


OptionalInt = Annotated[int | None, BeforeValidator(_blank_is_none)]

STOPPING, POPULATION, SPECIES = "Stopping", "Population", "Species"
START, STRUCTURE, WEIGHTS, MATING = "Start", "Structure", "Weights", "Mating"
WEIGHT_SEARCH = "Weight search"


def _setting(group: str, default: Any, title: str, description: str, **bounds: Any) -> Any:
    extra: dict[str, Any] = {"group": group}
    return Field(default, title=title, description=description, json_schema_extra=extra, **bounds)


def _rate(group: str, default: float, title: str, description: str) -> Any:
    return _setting(group, default, title, description, ge=0, le=1)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # fmt: off
    max_generations: OptionalInt = _setting(
        STOPPING, 300, "Generation limit",
        "Stop after this many generations. Setting either limit replaces both default limits.",
        ge=1, le=10_000_000)
    max_evaluations: OptionalInt = _setting(
        STOPPING, None, "Evaluation limit",
        "Stop before scoring more networks than this.",
        ge=2, le=10**12)
    stop_when_solved: bool = _setting(
        STOPPING, True, "Stop when solved",
        "End the run as soon as a network passes the task's success test.")

    population_size: int = _setting(
        POPULATION, 150, "Population size",
        "Networks in each generation.",
        ge=2, le=1_000_000)
    population_growth: float = _setting(
        POPULATION, 1.0, "Population growth",
        "Each weight search that stalls enlarges the population, up to this many times its size.",
        ge=1, le=100)
    survival_fraction: float = _rate(
        POPULATION, 0.2, "Survival fraction",
        "The share of each species, best first, that may become parents.")
    rank_selection: bool = _setting(
        POPULATION, False, "Rank selection",
        "Draw parents from the survivors in proportion to their rank, instead of evenly.")
    elite_quota: int = _setting(
        POPULATION, 6, "Offspring needed for an elite",
        "A species with at least this many offspring copies its champion unchanged.",
        ge=1, le=1_000_000)
    refocus_generations: OptionalInt = _setting(
        POPULATION, 20, "Refocus after",
        "After this many generations without a record, only the best two species breed.",
        ge=1, le=10_000_000)

    speciation: bool = _setting(
        SPECIES, True, "Speciation",
        "Group similar networks, so that new structure competes only with its like.")
    compatibility_threshold: float = _setting(
        SPECIES, 3.0, "Compatibility threshold",
        "Networks closer than this distance belong to one species.",
        gt=0, le=1e6)
    target_species: OptionalInt = _setting(
        SPECIES, None, "Target number of species",
        "Steer the threshold towards this many species. Without it the threshold is fixed.",
        ge=1, le=100_000)
    excess_coefficient: float = _setting(
        SPECIES, 1.0, "Excess coefficient (c1)",
        "Distance for each gene newer than all of the other network's.",
        ge=0, le=1000)
    disjoint_coefficient: float = _setting(
        SPECIES, 1.0, "Disjoint coefficient (c2)",
        "Distance for each other gene that only one of the two networks has.",
        ge=0, le=1000)
    weight_coefficient: float = _setting(
        SPECIES, 0.4, "Weight coefficient (c3)",
        "Distance for each unit of mean weight difference between matching genes.",
        ge=0, le=1000)
    stagnation_generations: int = _setting(
        SPECIES, 15, "Stagnation limit",
        "A species whose record has stood for this long loses 99% of its share of offspring.",
        ge=2, le=10_000_000)
    cull_interval: OptionalInt = _setting(
        SPECIES, 30, "Cull interval",
        "This often, the most stagnant species aged 20 or more is penalised for good.",
        ge=1, le=10_000_000)

    initial_links: Literal["full", "one", "random"] = _setting(
        START, "full", "First links",
        "Connect every input, one random input, or draw a random topology with 1 to 10 hidden "
        "nodes.")
    initial_hidden_nodes: int = _setting(
        START, 0, "First hidden nodes",
        "The size of a hidden layer in the first generation.",
        ge=0, le=1000)
    initial_bias_links: bool = _setting(
        START, True, "First bias links",
        "Connect the bias to every neuron of the first generation.")
    initial_self_links: bool = _setting(
        START, False, "First self-links",
        "Feed each output back to itself in the first generation. Needs a recurrent network.")

    network: Literal["feed-forward", "recurrent"] = _setting(
        STRUCTURE, "feed-forward", "Network type",
        "Feed-forward networks carry a signal from input to output in one step. Recurrent ones "
        "update all neurons together, one link a step, and can remember.")
    hidden_activation: Activation = _setting(
        STRUCTURE, "sigmoid", "Hidden activation",
        "The function that a hidden node applies to the sum of its inputs.")
    output_activation: Literal["sigmoid", "tanh"] = _setting(
        STRUCTURE, "sigmoid", "Output activation",
        "The function of an output node, unless the task asks for unbounded outputs.")
    add_node_rate: float = _rate(
        STRUCTURE, 0.03, "Add node",
        "Chance that a mutation splits a link with a new node.")
    add_link_rate: float = _rate(
        STRUCTURE, 0.05, "Add link",
        "Chance that a mutation which adds no node joins two nodes.")
    recurrent_link_rate: float = _rate(
        STRUCTURE, 0.0, "Recurrent share",
        "Chance that a new link closes a loop. Needs a recurrent network.")
    remove_input_rate: float = _rate(
        STRUCTURE, 0.0, "Remove input link",
        "Chance that a mutation deletes one link that leaves an input.")
    toggle_rate: float = _rate(
        STRUCTURE, 0.0, "Toggle link",
        "Chance that a mutation switches one link on or off.")
    reenable_rate: float = _rate(
        STRUCTURE, 0.0, "Re-enable link",
        "Chance that a mutation switches the oldest disabled link back on.")
    reenable_each_rate: float = _rate(
        STRUCTURE, 0.0, "Re-enable each link",
        "Chance for every disabled link to be switched back on in a mutation.")

    weight_mutation_rate: float = _rate(
        WEIGHTS, 0.9, "Mutate weights",
        "Chance that a mutation changes the weights.")
    weight_power: float = _setting(
        WEIGHTS, 2.5, "Mutation power",
        "The largest change to a weight in one mutation.",
        gt=0, le=1000)
    weight_power_span: float = _setting(
        WEIGHTS, 1.0, "Span of mutation powers",
        "Each mutation draws its power log-uniformly, down to the full power divided by this.",
        ge=1, le=1e6)
    perturb_rate: float = _rate(
        WEIGHTS, 0.7, "Perturb a weight",
        "Chance for each weight to be shifted by a random amount.")
    replace_rate: float = _rate(
        WEIGHTS, 0.2, "Replace a weight",
        "Chance for each weight to be drawn afresh instead.")
    perturb_all_rate: float = _rate(
        WEIGHTS, 0.5, "Perturb all weights",
        "Chance that a weight mutation shifts every weight, bar the newest fifth of a large "
        "genome, in place of the two rates above.")
    weight_limit: float = _setting(
        WEIGHTS, 8.0, "Weight limit",
        "Weights stay within plus and minus this value.",
        ge=1, le=1e6)

    crossover_rate: float = _rate(
        MATING, 0.75, "Crossover",
        "The share of offspring with two parents. The others are mutated copies.")
    mutate_child_rate: float = _rate(
        MATING, 0.8, "Mutate after crossover",
        "Chance that the child of two different parents is mutated too.")
    averaging_rate: float = _rate(
        MATING, 0.4, "Averaging crossover",
        "Chance that a child averages its parents' weights instead of picking between them.")
    interspecies_rate: float = _rate(
        MATING, 0.001, "Interspecies mating",
        "Chance that the second parent is the champion of another species.")
    merge_ties: bool = _setting(
        MATING, False, "Merge equal parents",
        "The child of equally fit parents gets the genes of both, instead of the smaller one's.")
    stay_disabled_rate: float = _rate(
        MATING, 0.75, "Stay disabled",
        "Chance that a link which either parent has disabled is disabled in the child.")

    weight_search_share: float = _rate(
        WEIGHT_SEARCH, 0.0, "Weight search share",
        "The share of each generation drawn by covariance-adapted searches, each over the weights "
        "of one species' champion.")
    weight_search_step: float = _setting(
        WEIGHT_SEARCH, 1.0, "First step",
        "The spread of weights with which the first search begins.",
        gt=0, le=1000)
    later_search_step: float = _setting(
        WEIGHT_SEARCH, 4.0, "Later step",
        "The same for a search that follows a stall, and so must leave that optimum.",
        gt=0, le=1000)
    weight_search_patience: int = _setting(
        WEIGHT_SEARCH, 4, "Patience",
        "Generations without progress before a search stalls; more where it has many weights.",
        ge=1, le=10_000_000)
    last_chance_factor: float = _setting(
        WEIGHT_SEARCH, 0.25, "Last chance",
        "Out of patience, a search multiplies its step by this and gets two more generations.",
        gt=0, le=1)
    restart_rate: float = _rate(
        WEIGHT_SEARCH, 0.0, "Restart",
        "Chance that a search which follows a stall begins from the first generation's topology, "
        "instead of a champion.")
    add_unit_rate: float = _rate(
        WEIGHT_SEARCH, 0.0, "Add unit",
        "Chance that a genome gains fully wired hidden nodes as a new search or a refinement "
        "begins.")
    gaussian_unit_rate: float = _rate(
        WEIGHT_SEARCH, 0.0, "Gaussian units",
        "Chance that such a node has a bell-shaped activation, instead of the hidden activation.")
    gradient_passes: int = _setting(
        WEIGHT_SEARCH, 0, "Gradient passes",
        "For tables: passes of gradient descent over the offspring in each generation. Each "
        "counts as an evaluation.",
        ge=0, le=1_000_000)
    weight_decay: float = _setting(
        WEIGHT_SEARCH, 1.0, "Weight penalty",
        "How strongly refinement shrinks weights and switches off links at first. It fades over "
        "the run.",
        ge=0, le=1e6)
    link_cost: float = _setting(
        WEIGHT_SEARCH, 0.0, "Link cost",
        "Refinement prunes weak links unless each lowers the training loss by this much, in nats.",
        ge=0, le=1e6)
    # fmt: on
