"""Applying a champion to a new file."""

import re
from collections import UserString
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from neatcore.champion import Champion
from neatcore.interface import CategoryInput, Choice, NumberInput
from neatcore.reporting.spreadsheet import csv_chunks
from neatcore.tables.columns import Column, as_categories, fold
from neatcore.tables.limits import TableError
from neatcore.tables.numerals import is_number
from neatcore.tables.options import FileOptions
from neatcore.tables.preparation import encode
from neatcore.tables.scoring import score
from neatcore.tables.table import Table, quoted

BATCH_CELLS = 1_000_000
FAR = 10  # standard deviations from the training mean


@dataclass(frozen=True)
class Prediction:
    table: Table
    answers: dict[str, list[Any]]
    """The new columns, by name."""
    notes: list[str]

    @property
    def header(self) -> list[str]:
        return [*self.table.names, *self.answers]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """The file's own cells, then the answers."""
        cells = (
            (match[0] for match in re.finditer(r"(?m)^.*$", text))
            for text in self.table.texts.values()
        )
        return zip(*cells, *self.answers.values(), strict=True)

    def csv(self) -> Iterator[str]:
        return csv_chunks(chain([self.header], (map(_keep_signed, row) for row in self.rows())))


def _keep_signed(cell: Any) -> Any:
    """Text that starts with a sign would be escaped as a formula, but -3,5 is only a number."""
    signed = isinstance(cell, str) and cell.startswith(("-", "+")) and is_number(cell)
    return UserString(cell) if signed else cell


def predict_table(
    champion: Champion, content: bytes, options: FileOptions | None = None
) -> Prediction:
    """Columns are matched by name. Those that the champion does not use may be absent."""
    interface, options = champion.interface, options or FileOptions()
    by_position = all(re.fullmatch(r"column \d+", item.name) for item in interface.inputs)
    if options.header == "auto":
        options = options.model_copy(update={"header": "no" if by_position else "yes"})
    table = Table(content, options)
    needed = [item.name for item in interface.inputs] if by_position else champion.inputs_used
    names = dict(zip(needed, table.require(needed), strict=True))
    notes = list(table.notes)
    columns = [_read(table, item, names.get(item.name), notes) for item in interface.inputs]

    network, size = champion.network(), max(1, BATCH_CELLS // len(interface.sensors))
    batches = np.split(np.arange(len(table)), range(size, len(table), size))
    outputs = np.concatenate(
        [network.activate_rows(encode(interface, columns, rows)) for rows in batches]
    )
    answers = [interface.decode(row) for row in outputs.tolist()]
    if isinstance(answers[0], list):
        by_name = dict(zip(interface.outputs, map(list, zip(*answers, strict=True)), strict=True))
    else:
        target = interface.outputs[0]
        if isinstance(interface.answer, Choice):
            target = target.rpartition(" = ")[0] or target
        by_name = {target: answers}
        notes += _compare(table, target, answers, isinstance(interface.answer, Choice))
    return Prediction(table, {f"predicted {name}": v for name, v in by_name.items()}, notes)


def _read(
    table: Table, item: NumberInput | CategoryInput, name: str | None, notes: list[str]
) -> Column:
    if name is None:
        return Column(item.name, "number", "", np.broadcast_to(0.0, len(table)))
    if isinstance(item, CategoryInput):
        column = as_categories(name, table.texts[name])
        known = set(map(fold, item.categories))
        if new := [label for label in column.labels if fold(label) not in known]:
            notes.append(f"Column “{name}”: {quoted(new, 5)} did not occur in training.")
        return column
    column = table.columns.numbers(name)
    if column.kind == "unclear":
        raise TableError(f"Column “{name}”: {column.note}")
    if column.kind == "empty":
        column = Column(name, "number", "", np.full(len(table), np.nan))
    if column.note:
        notes.append(f"Column “{name}”: {column.note}")
    if len(gaps := table.lines[~column.present]):
        if item.fill is None:
            raise TableError(f"Column “{name}” needs a number on line {gaps[0]}.")
        notes.append(f"Column “{name}”: missing values ({len(gaps):,}) count as {item.fill:.6g}.")
    far = table.lines[np.abs(column.values - item.offset) > FAR * item.scale]
    if len(far) and item.fill is not None:
        notes.append(
            f"Column “{name}”: values ({len(far):,}, from line {far[0]}) lie far outside those "
            "of training. Check the unit."
        )
    return column


def _compare(table: Table, target: str, answers: list[Any], classifies: bool) -> list[str]:
    """Where the file has the true answers, say how close the champion came."""
    if not (name := table.find(target)):
        return []
    column = as_categories(name, table.texts[name]) if classifies else table.columns.numbers(name)
    present = column.present
    if not present.any():
        return []
    if classifies:
        codes = {fold(label): code for code, label in enumerate(column.labels)}
        code_of = {answer: codes.get(fold(str(answer)), -2) for answer in set(answers)}
        answers = [code_of[answer] for answer in answers]
    result = score(column.values[present], np.array(answers)[present], classifies)
    if result is None:
        return []
    metric = "accuracy" if classifies else "R²"
    return [f"On the {present.sum():,} rows that have “{name}”, {metric} is {result:.3f}."]
