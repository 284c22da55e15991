"""What is wrong with a spec, in words that name the cause."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

Path = tuple[str | int, ...]


class Problem(NamedTuple):
    path: Path
    """Where in the spec, such as `("variants", 1, "settings", "population_size")`."""
    message: str

    def __str__(self) -> str:
        place = ".".join(map(str, self.path))
        return f"{place}: {self.message}" if place else self.message


class SpecError(ValueError):
    """A spec cannot run. `problems` lists every reason."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a misspelt name, with the nearest valid one."""
    names = list(known)
    if nearest := get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return f"Unknown {kind} {name!r}. Did you mean {nearest[0]!r}?"
    choices = f" Choose from {', '.join(names)}." if 0 < len(names) <= 15 else ""
    return f"Unknown {kind} {name!r}.{choices}"


def allowed_range(field: FieldInfo) -> str:
    """A field's bounds in words, or "" if it has none."""
    words = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
    bounds = {
        name: f"{getattr(bound, name):,.15g}"
        for bound in field.metadata
        for name in words
        if hasattr(bound, name)
    }
    if bounds.keys() == {"ge", "le"}:
        return f"{bounds['ge']} to {bounds['le']}"
    return " and ".join(f"{words[name]} {value}" for name, value in bounds.items())


def explain(error: ValidationError, model: type[BaseModel]) -> Iterator[Problem]:
    """Pydantic's errors, each with the value given and the range allowed."""
    for item in error.errors():
        path = item["loc"]
        if item["type"] == "extra_forbidden":
            yield Problem(path, unknown("name", str(path[-1]), model.model_fields))
        elif item["type"] in ("missing", "value_error"):
            yield Problem(path, item["msg"].removeprefix("Value error, ").rstrip(".") + ".")
        elif item["type"] == "string_pattern_mismatch" and not item["input"].isprintable():
            yield Problem(path, "Must be one line, without tabs or other control characters.")
        else:
            field = model.model_fields.get(str(path[0])) if path else None
            bounds = allowed_range(field) if field else ""
            rule = item["msg"].replace("Input should", "Must").partition(", unable to")[0]
            message = f"{rule}, not {item['input']!r:.60}."
            yield Problem(path, f"{message} Allowed: {bounds}." if bounds else message)


def checked[Model: BaseModel](model: type[Model], values: Mapping[str, Any]) -> Model:
    """The model with these values, or a `SpecError`."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise SpecError(explain(error, model)) from None
