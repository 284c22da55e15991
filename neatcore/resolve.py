"""From the values that a user gave to complete, checked settings and task options."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from neatcore.feasibility import conflicts
from neatcore.methods import METHODS
from neatcore.problems import Path, Problem, SpecError, explain, unknown
from neatcore.settings import Settings
from neatcore.tasks import Task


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

    def validate[Model: BaseModel](
        model: type[Model], values: Mapping[str, Any], part: str
    ) -> Model | None:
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
        values = METHODS[method].values(task.declare(options), values, **task.limits(options))
    settings = validate(Settings, values, "settings")
    if settings and options:
        for name, message in conflicts(settings, task.declare(options), task.size(options)):
            report(name, message)
    if problems or not (settings and options):
        raise SpecError(problems)
    return method, settings, options.model_dump(mode="json")
