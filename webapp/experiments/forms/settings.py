"""What the launch and fork forms share: a field for each setting, and errors beside them."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms import BoundField

import neatcore
from webapp.experiments.forms.knobs import Knob, by_group, knobs_of


class SettingsForm(forms.Form):
    nonce = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: Mapping[str, str]) -> None:
        super().__init__({"nonce": secrets.token_hex(16), **data}, use_required_attribute=False)
        self.settings = knobs_of(neatcore.Settings)
        self.places: dict[tuple[str | int, ...], str] = {}
        """The field that stands for each path into the spec."""
        self.titles: dict[str, str] = {}
        """For fields whose label says little away from its place."""

    def text(self, name: str) -> str:
        return self.data.get(name, "").strip()

    def add_knobs(self, knobs: Iterable[Knob], defaults: Mapping[str, Any]) -> None:
        for knob in knobs:
            name = self.field_name(knob.name)
            self.fields[name] = knob.field(defaults.get(knob.name, ""))
            self.places["settings", knob.name] = self.places["options", knob.name] = name

    @staticmethod
    def field_name(setting: str) -> str:
        return f"set-{setting}"

    def bound(self, knobs: Iterable[Knob]) -> list[BoundField]:
        return [self[self.field_name(knob.name)] for knob in knobs]

    def values(self, knobs: Iterable[Knob]) -> dict[str, Any]:
        """Those of `knobs` that were filled in."""
        typed = ((knob, self.text(self.field_name(knob.name))) for knob in knobs)
        return {knob.name: knob.parse(text) for knob, text in typed if text}

    def setting_groups(self) -> dict[str, list[BoundField]]:
        groups = by_group(self.settings.values())
        return {group: self.bound(knobs) for group, knobs in groups.items()}

    def changed_settings(self) -> list[BoundField]:
        return [field for field in self.bound(self.settings.values()) if field.data or field.errors]

    def faulty_fields(self) -> list[tuple[BoundField, str]]:
        return [(f, self.titles.get(f.name, str(f.label))) for f in self if f.errors]

    def launch_key(self, request: object) -> str:
        """The same for a double click, but not for a form that was gone back to and changed."""
        return hashlib.sha256(f"{self.text('nonce')}{request!r}".encode()).hexdigest()

    def refuse(self, error: neatcore.SpecError | ValidationError) -> None:
        if isinstance(error, ValidationError):
            self.add_error(None, ValidationError(error.messages))
            return
        for problem in error.problems:
            ends = range(len(problem.path), 0, -1)
            field = next(filter(None, (self.places.get(problem.path[:end]) for end in ends)), None)
            self.add_error(field, problem.message if field else str(problem))
