"""Where variants differ and where they agree, and which settings a sweep varied."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from neatcore import Settings, Spec
from webapp.experiments.forms.knobs import as_text
from webapp.experiments.results.study import Arm

# Beyond this many variants they read better as rows than as columns.
_MOST_COLUMNS = 5


class Heading(NamedTuple):
    text: str
    help: str = ""


class SettingsTable(NamedTuple):
    corner: str
    columns: list[Heading]
    rows: list[tuple[Heading, list[str]]]


def setting_heading(key: str) -> Heading:
    field = Settings.model_fields.get(key)
    if field and field.title:
        return Heading(field.title, f"{field.description} In a spec: {key}.")
    return Heading(key.replace("_", " ").capitalize())


def show_value(value: Any) -> str:
    """As the launch form takes it, but a list without its brackets."""
    return (", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)) or "none"


def _values(arms: Sequence[Arm]) -> dict[str, list[str]]:
    keys = dict.fromkeys(key for arm in arms for key in arm.values)
    return {key: [show_value(arm.values.get(key, "–")) for arm in arms] for key in keys}


def differing_settings(arms: Sequence[Arm]) -> SettingsTable:
    differing = {key: values for key, values in _values(arms).items() if len(set(values)) > 1}
    settings, variants = map(setting_heading, differing), [Heading(arm.name) for arm in arms]
    if len(arms) <= _MOST_COLUMNS or not differing:
        return SettingsTable("Setting", variants, [*zip(settings, differing.values(), strict=True)])
    by_variant = map(list, zip(*differing.values(), strict=True))
    return SettingsTable("Variant", [*settings], [*zip(variants, by_variant, strict=True)])


def shared_settings(arms: Sequence[Arm]) -> list[tuple[Heading, str]]:
    values = _values(arms)
    return [(setting_heading(key), each[0]) for key, each in values.items() if len(set(each)) == 1]


def swept_keys(spec: Spec) -> list[str]:
    return [key for key, values in spec.sweep.items() if len(values) > 1]


def sweep_lines(
    spec: Spec, arms: Sequence[Arm], key: str, most: int
) -> dict[str, dict[Any, list[Any]]]:
    """Runs by line and then by their value of `key`.

    Each combination of the other factors is a line, for as many factors as keep within `most`
    lines. Runs that differ only in the remaining factors are pooled.
    """
    factors = [
        [f"{other}={show_value(arm.values[other])}".removeprefix("method=") for arm in arms]
        for other in swept_keys(spec)
        if other != key
    ]
    if len(spec.variants) > 1:  # A variant's name is its own, then a part for each swept key.
        factors.insert(0, [arm.name.rsplit(", ", len(spec.sweep))[0] for arm in arms])
    names = [""] * len(arms)
    for factor in factors:
        finer = [f"{a}, {b}".removeprefix(", ") for a, b in zip(names, factor, strict=True)]
        if len(set(finer)) <= most:
            names = finer

    numeric = all(type(arm.values[key]) in (int, float) for arm in arms)
    lines: dict[str, dict[Any, list[Any]]] = {}
    for name, arm in zip(names, arms, strict=True):
        x = arm.values[key] if numeric else show_value(arm.values[key])
        lines.setdefault(name, {}).setdefault(x, []).extend(arm.runs)
    return {name: dict(sorted(line.items())) if numeric else line for name, line in lines.items()}
