"""From the arguments of `neatlab run` to a checked spec."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from neatcore.problems import Problem, SpecError
from neatcore.settings import Settings
from neatcore.spec import Spec
from neatcore.spec_file import ORIGIN, read_spec_file, resolved_toml

_OWN_FLAGS = ("runs", "seed", "folds")


@dataclass(frozen=True)
class Request:
    spec: Spec
    origin: Path | None
    """The checkpoint that a fork carries on from."""

    def as_toml(self, folder: Path) -> str:
        """With paths relative to `folder`, where the file will stand."""
        task = self.spec.task
        if Path(task).is_file():
            task = _relative(Path(task), folder)
        origin = _relative(self.origin, folder) if self.origin else ""
        spec = self.spec.model_copy(update={"task": task})
        return resolved_toml(spec, self.spec.resolve(), origin)


def parse_request(
    task: str, flags: Mapping[str, Any], assignments: Sequence[str], table: Path | None
) -> Request:
    """`flags` and `assignments` win over whatever a spec file says."""
    origin = None
    if task.lower().endswith(".toml"):
        path = Path(task)
        data = read_spec_file(path)
        _locate_table(data, path.parent, table)
        if ORIGIN in data:
            origin = path.parent / str(data.pop(ORIGIN))
    elif table:
        raise ValueError("--table goes with a spec file. Otherwise, give the table as TASK.")
    else:
        data = {"task": task}
    given = {name: value for name, value in flags.items() if value is not None}
    given |= dict(map(parse_assignment, assignments))
    for name, value in given.items():
        _override(data, name, value)
    try:
        spec = Spec.parse(data)
    except SpecError as error:
        raise SpecError(_as_typed(problem, given) for problem in error.problems) from None
    if origin and spec.runs > 1:
        raise ValueError(f"A fork carries on one run. Remove `{ORIGIN}` to try other seeds.")
    return Request(_with_table_checked(spec), origin)


def parse_assignment(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals):
        raise ValueError(f"--set takes KEY=VALUE, such as population_size=300, not {text!r}.")
    name = name.replace("-", "_")
    try:
        parsed = json.loads(value, parse_constant=str)
    except ValueError:
        return name, value
    return name, parsed


def _override(data: dict[str, Any], name: str, value: Any) -> None:
    """Set one value for every variant. What is malformed is left for `Spec.parse` to report."""
    if name in _OWN_FLAGS:
        data[name] = value
        return
    variants = data.get("variants")
    sources = [data, *(variants if isinstance(variants, list) else [])]
    for source in (item for item in sources if isinstance(item, dict)):
        for holder in (source.get("settings"), source.get("options"), source.get("sweep")):
            if isinstance(holder, dict):
                if name == "method" and holder.keys() == Settings.model_fields.keys():
                    raise ValueError(
                        "This spec spells out every setting: a method would do nothing."
                    )
                holder.pop(name, None)
        if name == "method":
            source.pop(name, None)
    if name == "method":
        data[name] = value
    elif isinstance(settings := data.setdefault("settings", {}), dict):
        settings[name] = value  # Settings and task options share one set of names.


def _as_typed(problem: Problem, given: Mapping[str, Any]) -> Problem:
    """A user who typed a name on the command line has seen no spec to find it in."""
    path = problem.path
    if path == ("task",):
        return Problem((), problem.message)
    return Problem(path[-1:], problem.message) if path and path[-1] in given else problem


def _locate_table(data: dict[str, Any], folder: Path, table: Path | None) -> None:
    """A spec file names its table relative to itself, and may have travelled without it."""
    options, name = data.get("options"), str(data.get("task", ""))
    digest = options.get("sha256") if isinstance(options, dict) else None
    if table is None and (folder / name).is_file():
        table = folder / name
    if table is None and digest:
        missing = f"This spec needs the table {Path(name).name!r}, with SHA-256 {digest}."
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise ValueError(f"{missing} Give its path with --table.")
        table = Path(typer.prompt(f"{missing}\nWhere is it?", err=True, prompt_suffix=" ").strip())
    if table:
        data["task"] = str(table.expanduser())


def _with_table_checked(spec: Spec) -> Spec:
    """Say how a table was understood, and pin its content, so that results name their source."""
    if "sha256" not in spec.resolve()[0].options:
        return spec
    from neatcore.tasks.table import inspect

    digest, notes = inspect(spec)
    for note in notes:
        typer.echo(note, err=True)
    return spec.model_copy(update={"options": spec.options | {"sha256": digest}})


def _relative(path: Path, folder: Path) -> str:
    path, folder = path.resolve(), folder.resolve()
    # On Windows, no relative path leads to another drive.
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()
