"""The launch form as flat text fields, whose names say where in a spec they belong.

    set-NAME                      a setting or a task option
    variant-N-name, -method       a variant
    variant-N-M-key, -value       one change in a variant
    sweep-N-key, -value           one axis of the sweep

N and M only tell rows apart, so removing a row renames no other.
"""

import re
from collections.abc import Mapping

import neatcore
from webapp.experiments.forms.knobs import as_text, many_as_text


def rows(data: Mapping[str, str], prefix: str) -> list[str]:
    """The prefixes of the numbered rows under `prefix`, in order."""
    pattern = re.compile(rf"{re.escape(prefix)}-([0-9]{{1,6}})-")
    numbers = {int(match[1]) for name in data if (match := pattern.match(name))}
    return [f"{prefix}-{number}" for number in sorted(numbers)]


def edited(data: Mapping[str, str]) -> dict[str, str]:
    """Carry out the `add` or `remove` that a button asks for, each of which names a prefix."""
    gone = f"{data.get('remove', '')}-"
    result = {name: text for name, text in data.items() if not name.startswith(gone)}
    prefix = data.get("add")
    if prefix == "variant":
        if not rows(result, prefix):
            _add_row(result, prefix)  # The baseline: one variant alone would compare nothing.
        prefix = _add_row(result, prefix)
    if prefix:
        _add_row(result, prefix)
    return result


def _add_row(data: dict[str, str], prefix: str) -> str:
    last = [f"{prefix}-0", *rows(data, prefix)][-1]
    row = f"{prefix}-{int(last.rpartition('-')[2]) + 1}"
    data[f"{row}-key"] = ""
    return row


def fields_of(spec: neatcore.Spec) -> dict[str, str]:
    """The form as someone would have filled it in to get `spec`."""
    names = ("task", "name", "method", "runs", "seed", "folds")
    data = {name: as_text(value) for name in names if (value := getattr(spec, name)) is not None}
    data |= {f"set-{key}": as_text(value) for key, value in (spec.settings | spec.options).items()}
    for n, variant in enumerate(spec.variants, start=1):
        data |= {f"variant-{n}-name": variant.name, f"variant-{n}-method": variant.method or ""}
        for m, (key, value) in enumerate((variant.settings | variant.options).items(), start=1):
            data |= {f"variant-{n}-{m}-key": key, f"variant-{n}-{m}-value": as_text(value)}
    for n, (key, values) in enumerate(spec.sweep.items(), start=1):
        data |= {f"sweep-{n}-key": key, f"sweep-{n}-value": many_as_text(values)}
    return data
