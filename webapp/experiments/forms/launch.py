"""The launch form: from what was typed to a spec, and from its problems back to the fields."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from django import forms
from django.forms import BoundField
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

import neatcore
from neatcore.methods import LIMITS
from neatcore.tasks import find_task
from webapp.accounts.models import User
from webapp.experiments import services
from webapp.experiments.forms.knobs import Knob, by_group, knobs_of, text_field
from webapp.experiments.forms.offers import offers
from webapp.experiments.forms.rows import rows
from webapp.experiments.forms.settings import SettingsForm

FIRST_TASK = "double-pole"
SET_BY_THE_LAB = ("sha256",)


class Row(NamedTuple):
    """A change in a variant, or an axis of the sweep."""

    prefix: str
    key: BoundField
    value: BoundField


class VariantRows(NamedTuple):
    prefix: str
    name: BoundField
    method: BoundField
    changes: list[Row]


class KnobSelect(forms.Select):
    """Rendered without a template for each option, since a form can hold thousands of them."""

    def __init__(self, groups: Mapping[str, list[Knob]]) -> None:
        super().__init__()
        self.groups = groups

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        def options(knobs: list[Knob]) -> SafeString:
            items = ((k.name, " selected" * (k.name == value), k.title) for k in knobs)
            return format_html_join("", '<option value="{}"{}>{}</option>', items)

        groups = ((group or "Task", options(knobs)) for group, knobs in self.groups.items())
        return format_html(
            '<select name="{}"{}><option value="">Choose…</option>{}</select>',
            name,
            format_html_join("", ' {}="{}"', attrs.items()),
            format_html_join("", '<optgroup label="{}">{}</optgroup>', groups),
        )


class LaunchForm(SettingsForm):
    task = text_field("Task")
    method = text_field("Method")
    name = text_field("Name")
    private = forms.BooleanField(label="Keep it private", required=False)
    parent = forms.IntegerField(widget=forms.HiddenInput, required=False)

    spec: neatcore.Spec | None = None
    """Set once the form is known to be valid."""

    def __init__(self, person: User, data: Mapping[str, str]) -> None:
        super().__init__({"task": FIRST_TASK, "method": neatcore.DEFAULT_METHOD, **data})
        self.person = person
        self.offers = offers(person)
        by_key = {offer.key: offer for group in self.offers.values() for offer in group}
        self.offer = by_key.get(self.text("task"))
        self.methods = dict(
            sorted(neatcore.METHODS.items(), key=lambda item: item[0] != neatcore.DEFAULT_METHOD)
        )
        self.places |= {(name,): name for name in ("task", "method", "name")}
        self.places["dataset",] = "task"

        self.options: dict[str, Knob] = {}
        self.defaults: dict[str, Any] = {}
        self.has_folds = False
        if self.offer:
            self.fields["name"].widget.attrs["placeholder"] = self.offer.title
            self._learn_task()
        self.knobs = {**self.options, **self.settings}
        self.add_knobs(self.knobs.values(), self.defaults)
        self.counts = [
            knobs_of(neatcore.Spec)[name] for name in ["runs", "seed"] + ["folds"] * self.has_folds
        ]
        for knob in self.counts:
            self.fields[knob.name] = knob.field(neatcore.Spec.model_fields[knob.name].default)
            self.fields[knob.name].help_text = knob.description
            self.places[knob.name,] = knob.name

        method = Knob("method", "Method", group="Method", choices=tuple(self.methods))
        self.sweepable = {"method": method, **self.knobs}
        self.sweep = [self._row(row, self.sweepable, True) for row in rows(self.data, "sweep")]
        self.variants = [self._variant(row) for row in rows(self.data, "variant")]

    def method_title(self) -> str:
        method = self.methods.get(self.text("method"))
        return method.title if method else ""

    def option_fields(self) -> list[BoundField]:
        return self.bound(self.options.values())

    def count_fields(self) -> list[BoundField]:
        return [self[knob.name] for knob in self.counts]

    def clean(self) -> None:
        if not self.offer:
            self.add_error("task", "Choose one of the tasks on offer.")
            return
        data = {
            "task": self.offer.task,
            "name": self.text("name"),
            "method": self.text("method"),
            "settings": self.values(self.settings.values()),
            "options": self.values(self.options.values()),
            "variants": [self._read_variant(i, each) for i, each in enumerate(self.variants)],
            "sweep": self._read(self.sweep, self.sweepable, [("sweep",)], many=True),
            **{k.name: k.parse(text) for k in self.counts if (text := self.text(k.name))},
        }
        try:
            self.spec = services.check_spec(self.person, data, self.offer.dataset)
        except neatcore.SpecError as error:
            self.refuse(error)

    def _learn_task(self) -> None:
        """Find the task's options, and the defaults that it and the method bring."""
        assert self.offer
        task = find_task(self.offer.task)
        knobs = knobs_of(task.Options)
        self.options = {name: knobs[name] for name in knobs if name not in SET_BY_THE_LAB}
        saved = self.offer.dataset.options if self.offer.dataset else {}
        fields = task.Options.model_fields
        self.defaults = {
            name: field.default for name, field in fields.items() if not field.is_required()
        }
        self.defaults |= saved
        # Faulty options get their message from `clean`; meanwhile the task's own will do.
        for given in (saved | self.values(self.options.values()), saved):
            with suppress(ValueError, KeyError):
                options = task.Options.model_validate(given)
                traits = task.declare(options)
                self.has_folds = traits.supervised
                method = neatcore.METHODS[self.text("method")]
                settings = neatcore.Settings(**method.values(traits, {}, **task.limits(options)))
                self.defaults |= settings.model_dump()
                break
        typed = self.values(self.settings[name] for name in LIMITS)
        if typed:
            self.defaults |= {name: None for name in LIMITS if name not in typed}

    def _row(self, prefix: str, knobs: Mapping[str, Knob], many: bool = False) -> Row:
        key, value = f"{prefix}-key", f"{prefix}-value"
        knob = knobs.get(self.text(key))
        self.fields[key] = text_field("Setting", widget=KnobSelect(by_group(knobs.values())))
        if knob and not many:
            self.fields[value] = knob.field(self.defaults.get(knob.name, ""))
            self.fields[value].label = "Value"
        else:
            label = "Values, separated by commas" if many else "Value"
            self.fields[value] = text_field(label, knob.help() if knob else "")
        if knob:
            self.titles[value] = knob.title
        return Row(prefix, self[key], self[value])

    def _variant(self, prefix: str) -> VariantRows:
        name, method = f"{prefix}-name", f"{prefix}-method"
        titles = [("", "As chosen above"), *((key, m.title) for key, m in self.methods.items())]
        self.fields[name] = text_field("Name", widget=forms.TextInput({"placeholder": "Optional"}))
        self.fields[method] = text_field("Method", widget=forms.Select(choices=titles))
        changes = [self._row(row, self.knobs) for row in rows(self.data, prefix)]
        return VariantRows(prefix, self[name], self[method], changes)

    def _read_variant(self, index: int, variant: VariantRows) -> dict[str, Any]:
        path = ("variants", index)
        self.places[*path, "name"] = variant.name.name
        self.places[*path, "method"] = variant.method.name
        changes = self._read(variant.changes, self.knobs, [(*path, "settings"), (*path, "options")])
        return {
            "name": self.text(variant.name.name),
            "method": self.text(variant.method.name) or None,
            "settings": {key: changes[key] for key in changes if key in self.settings},
            "options": {key: changes[key] for key in changes if key not in self.settings},
        }

    def _read(
        self,
        entries: list[Row],
        knobs: Mapping[str, Knob],
        paths: list[tuple[str | int, ...]],
        many: bool = False,
    ) -> dict[str, Any]:
        values = {}
        for row in entries:
            key, text = self.text(row.key.name), self.text(row.value.name)
            if key in values:
                self.add_error(row.key.name, "This setting is listed twice.")
            elif key in knobs and text:
                values[key] = knobs[key].parse_many(text) if many else knobs[key].parse(text)
                self.places |= {(*path, key): row.value.name for path in paths}
            elif text:
                self.add_error(row.key.name, "Choose the setting that this is for.")
            elif key and many:
                self.add_error(row.value.name, "List the values to try.")
        return values
