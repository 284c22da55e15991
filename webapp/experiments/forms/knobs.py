"""Settings and task options as form fields, generated from the engine's own models.

A blank field means "the default". The engine alone judges values, so all that happens here is
turning text into JSON values and back.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from django import forms
from pydantic import BaseModel

from neatcore.problems import allowed_range

WORDS = {"yes": True, "no": False, "none": None}
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class Knob:
    """One setting or task option."""

    name: str
    title: str
    description: str = ""
    group: str = ""
    types: frozenset[str] = frozenset({"string"})
    """As JSON Schema names them."""
    choices: tuple[str, ...] = ()
    range: str = ""

    def parse(self, text: str) -> Any:
        """The value that `text` means. What means nothing stays text, for the engine to refuse."""
        if "string" in self.types:
            return None if "null" in self.types and text.lower() == "none" else text
        if "integer" in self.types and THOUSANDS.fullmatch(text):
            text = text.replace(",", "")
        try:
            return WORDS[text.lower()] if text.lower() in WORDS else json.loads(text)
        except ValueError, RecursionError:
            return text

    def parse_many(self, text: str) -> list[Any]:
        """Values separated by commas or, where they hold commas themselves, a JSON list."""
        if text.startswith("["):
            values = Knob(self.name, self.title, types=frozenset({"array"})).parse(text)
            return values if isinstance(values, list) else [text]
        return [self.parse(part.strip()) for part in text.split(",") if part.strip()]

    @property
    def allowed(self) -> str:
        values = ", ".join(self.choices) or self.range
        return f"{values}, or none" if values and "null" in self.types else values

    def help(self, default: str = "") -> str:
        allowed = f"Allowed: {self.allowed}." if self.allowed else ""
        return " ".join(filter(None, [self.description, allowed, default]))

    def field(self, default: Any) -> forms.CharField:
        shown = "" if default in ("", []) else as_text(default)
        widget: forms.Widget
        if self.choices:
            options = [("", f"Default ({shown})"), *((choice, choice) for choice in self.choices)]
            widget, help_text = forms.Select(choices=options), self.description
        else:
            widget = forms.TextInput({"placeholder": shown})
            help_text = self.help(shown and f"Default: {shown}.")
        return text_field(self.title, help_text, widget)


def text_field(
    label: str, help_text: str = "", widget: forms.Widget | None = None
) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, widget=widget, required=False)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return next(word for word, meaning in WORDS.items() if meaning is value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def many_as_text(values: list[Any]) -> str:
    texts = [as_text(value) for value in values]
    plain = all(text and "," not in text and not text.startswith("[") for text in texts)
    return ", ".join(texts) if plain else as_text(values)


@cache
def knobs_of(model: type[BaseModel]) -> Mapping[str, Knob]:
    schema = model.model_json_schema()
    knobs = {}
    for name, field in model.model_fields.items():
        described = schema["properties"][field.alias or name]
        kinds = [
            schema["$defs"][kind["$ref"].rpartition("/")[2]] if "$ref" in kind else kind
            for kind in described.get("anyOf", [described])
        ]
        types = frozenset(kind.get("type", "") for kind in kinds)
        choices = [as_text(value) for kind in kinds for value in kind.get("enum", [])]
        knobs[name] = Knob(
            name=name,
            title=field.title or name.replace("_", " ").capitalize(),
            description=field.description or "",
            group=described.get("group", ""),
            types=types,
            choices=("yes", "no") if types == {"boolean"} else tuple(choices),
            range=allowed_range(field),
        )
    return knobs


def by_group(knobs: Iterable[Knob]) -> dict[str, list[Knob]]:
    groups: dict[str, list[Knob]] = {}
    for knob in knobs:
        groups.setdefault(knob.group, []).append(knob)
    return groups
