"""Write docs/settings.md from the spec. Run this after changing a setting, a method or an option.

python -m scripts.settings_reference
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from neatcore import DEFAULT_METHOD, METHODS, Settings, Spec
from neatcore.problems import allowed_range
from neatcore.tables.options import TableOptions
from neatcore.tasks import registered_tasks
from neatcore.tasks.function import FunctionOptions
from neatcore.tasks.gym.task import GymOptions

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

INTRODUCTION = f"""\
# Settings

<!-- Written by `python -m scripts.settings_reference`. Edit the code, not this page. -->

The launch form, `--set KEY=VALUE`, spec files and the API all use these names. A run starts from
the base values below. Its method changes some of them, its task may set its own limits, and what
you set comes last. The default method is `{DEFAULT_METHOD}`. To see every value that a run ended
up with, read the `spec.toml` that `--out` or an archive holds.

`none` switches off a value that allows it. In JSON, `null` does too.
"""


def reference() -> str:
    return "\n".join([INTRODUCTION, *_spec(), *_settings(), *_methods(), *_options()])


def _spec() -> Iterator[str]:
    yield "## The spec\n"
    yield _fields(Spec.model_fields.items(), "Default")


def _settings() -> Iterator[str]:
    for group, fields in groupby(Settings.model_fields.items(), lambda item: _group(item[1])):
        yield f"## {group}\n"
        yield _fields(fields, "Base value")


def _methods() -> Iterator[str]:
    yield "## Methods\n"
    rows = []
    for name, method in METHODS.items():
        changes = [_assignments(method.settings)] * bool(method.settings)
        for trait, values in method.by_trait.items():
            if further := {
                k: v for k, v in values.items() if (k, v) not in method.settings.items()
            }:
                changes.append(f"If the task declares `{trait}`: {_assignments(further)}")
        rows.append([f"`{name}`", method.summary, "<br>".join(changes)])
    yield _table(["Method", "What it is", "What it changes"], rows)


def _options() -> Iterator[str]:
    yield "## Task options\n"
    own = {n: t for n, t in registered_tasks().items() if t.__module__.startswith("neatcore.")}
    titles: dict[Any, list[str]] = {}
    for name, task in own.items():
        titles.setdefault(task.Options, []).append(f"`{name}`")
    titles |= {
        TableOptions: ["A table"],
        GymOptions: ["`gym:ENV_ID`"],
        FunctionOptions: ["`module:function`"],
    }
    for options, names in titles.items():
        if options.model_fields:
            yield f"### {', '.join(names)}\n"
            yield _fields(options.model_fields.items(), "Default")


def _fields(fields: Iterable[tuple[str, FieldInfo]], default: str) -> str:
    rows = [
        [
            f"`{name}`",
            "required" if field.is_required() else _value(field.default),
            _allowed(field),
            field.description or "",
        ]
        for name, field in fields
    ]
    return _table(["Name", default, "Allowed", "Meaning"], rows)


def _group(field: FieldInfo) -> str:
    extra: Any = field.json_schema_extra
    return extra["group"]


def _allowed(field: FieldInfo) -> str:
    kind = field.annotation
    if kind is bool:
        return "`true`, `false`"
    if get_origin(kind) is Literal:
        return ", ".join(map(_value, get_args(kind)))
    bounds = allowed_range(field)
    return f"{bounds or 'a number'}, or `none`" if type(None) in get_args(kind) else bounds


def _assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"`{name}={_value(value).strip('`')}`" for name, value in values.items())


def _value(value: Any) -> str:
    if value in ("", [], {}):
        return ""
    text = "none" if value is None else value if isinstance(value, str) else json.dumps(value)
    return f"`{text}`"


def _table(heading: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
