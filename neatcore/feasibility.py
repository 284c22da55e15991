"""Whether settings that are each valid can run together, on a task of this kind and size."""

from collections.abc import Iterator

from neatcore.settings import Settings
from neatcore.traits import Traits

MEMORY_LIMIT = 4e9
_BYTES_PER_LINK = 120  # parents, offspring, programs and a checkpoint
_GROWTH_LINKS = 25


def typical_links(settings: Settings, inputs: int, outputs: int) -> float:
    hidden = 10 if settings.initial_links == "random" else settings.initial_hidden_nodes
    connected = 1 if settings.initial_links == "one" else inputs
    return (connected + 1) * (hidden or outputs) + hidden * outputs + _GROWTH_LINKS


def memory_needed(settings: Settings, inputs: int, outputs: int) -> float:
    largest = settings.population_size * settings.population_growth
    return largest * typical_links(settings, inputs, outputs) * _BYTES_PER_LINK


def conflicts(
    settings: Settings, traits: Traits, size: tuple[int, int]
) -> Iterator[tuple[str, str]]:
    """The name of each setting at fault, with the reason."""
    if settings.max_generations is None and settings.max_evaluations is None:
        yield "max_generations", "Set a limit on generations or on evaluations."
    if settings.max_evaluations and settings.max_evaluations < settings.population_size:
        yield (
            "max_evaluations",
            (
                f"Must cover one generation of {settings.population_size:,}, "
                f"but is {settings.max_evaluations:,}."
            ),
        )
    if settings.perturb_rate + settings.replace_rate > 1 + 1e-9:
        yield "replace_rate", "perturb_rate and replace_rate must add up to at most 1."
    if settings.network == "feed-forward":
        for name in ("recurrent_link_rate", "initial_self_links"):
            if getattr(settings, name):
                yield name, "A feed-forward network has no loops; set network to 'recurrent'."
    elif not (traits.sequential or traits.memory):
        yield "network", "This task has no time steps, so its networks are feed-forward."
    if settings.initial_links == "random" and settings.initial_hidden_nodes:
        yield "initial_hidden_nodes", "A random start draws its own hidden nodes; leave this at 0."
    if (memory := memory_needed(settings, *size)) > MEMORY_LIMIT:
        yield (
            "population_size",
            f"A run would need about {memory / 1e9:,.1f} GB; the limit is "
            f"{MEMORY_LIMIT / 1e9:g} GB. Use a smaller population or fewer first links.",
        )
