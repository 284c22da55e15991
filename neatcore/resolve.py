"""From the values that a user gave to complete, checked settings and task options."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from neatcore.cost import MEMORY_LIMIT, memory_needed
from neatcore.methods import METHODS
from neatcore.problems import Path, Problem, SpecError, explain, unknown
from neatcore.settings import Settings
from neatcore.tasks import Task
from neatcore.traits import Traits

Model = TypeVar("Model", bound=BaseModel)


class Given(NamedTuple):
    value: Any
    path: Path


def resolve_variant(
    task: type[Task], given: Mapping[str, Given]
) -> tuple[str, Settings, dict[str, Any]]:
    """The method, settings and options that `given` means. Settings and options share its names."""
    problems: list[Problem] = []

    def report(name: str, message: str, part: str = "settings") -> None:
        problems.append(Problem(given[name].path if name in given else (part, name), message))

    def values_of(model: type[BaseModel]) -> dict[str, Any]:
        return {name: item.value for name, item in given.items() if name in model.model_fields}

    def validate(model: type[Model], values: Mapping[str, Any], part: str) -> Model | None:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            for path, message in explain(error, model):
                if path:
                    report(str(path[0]), message, part)
                else:
                    problems.append(Problem((part,), message))
            return None

    known = ["method", *Settings.model_fields, *task.Options.model_fields]
    for name in given:
        if name == "target" and name not in known:
            report(name, "Only a table has a column to predict.")
        elif name not in known:
            report(name, unknown("setting", name, known))
    method = str(given["method"].value)
    if method not in METHODS:
        report("method", unknown("method", method, METHODS))
    options = validate(task.Options, values_of(task.Options), "options")
    values = values_of(Settings)
    if options and method in METHODS:
        values = METHODS[method].values(task.declare(options), task.limits(options), values)
    settings = validate(Settings, values, "settings")
    if settings and options:
        for name, message in conflicts(settings, task.declare(options), task.size(options)):
            report(name, message)
    if problems or not (settings and options):
        raise SpecError(problems)
    return method, settings, options.model_dump(mode="json")


def conflicts(
    settings: Settings, traits: Traits, size: tuple[int, int]
) -> Iterator[tuple[str, str]]:
    """Settings that are valid alone but not together, or not on this task."""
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
