"""Which column is the target, which are inputs, and which are left out and why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neatcore.tables.columns import Column, as_categories, fold
from neatcore.tables.limits import TableError
from neatcore.tables.options import TableOptions
from neatcore.tables.table import Table, quoted

MIN_ROWS = 5
MAX_CLASSES = 100
MAX_CATEGORIES = 30  # of one input; rarer ones share the code of an unknown value
WHOLE_NUMBER_CLASSES = 15
OUTLIER_SPANS = 50  # from the median, in spans of the middle nine tenths
TARGET_NAMES = (
    "target",
    "label",
    "class",
    "outcome",
    "response",
    "diagnosis",
    "survived",
    "species",
    "y",
)
IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid|identifier)|id[ _.-].*|index|row|row ?names?|unnamed: 0|#)"
    r"|.*[a-z]I[dD]"
)
SERIAL = re.compile(r"(.*[ _.-])?(no|nr|number|code|key)\.?", re.I)
DATED = re.compile(r"(^|[ _.-])(date|timestamp)($|[ _.-])", re.I)
REMEDY = (
    " Correct the file, or say how to use the column: as “numbers”, where such cells count as "
    "missing, as “categories”, or “drop” it."
)
IDENTIFIES = "looks like an identifier"
UNUSABLE = {"empty": "has no values", "date": "holds dates", "text": "holds names or free text"}


@dataclass(frozen=True)
class Selection:
    """A table with a part for each column. `check` says whether it can be learnt."""

    table: Table
    columns: dict[str, Column]
    target: Column
    left_out: dict[str, str]
    """By column name, the reason."""
    target_was_chosen: bool

    @property
    def inputs(self) -> list[Column]:
        return [
            column
            for name, column in self.columns.items()
            if name not in self.left_out and name != self.target.name
        ]

    @property
    def classifies(self) -> bool:
        return self.target.kind == "category"

    @property
    def rows(self) -> np.ndarray:
        """The rows that have a target."""
        return np.flatnonzero(self.target.present)

    @property
    def problems(self) -> list[str]:
        problems = [
            f"Column “{column.name}”: {column.note}{'' if '“decimal”' in column.note else REMEDY}"
            for column in [self.target, *self.inputs]
            if column.kind == "unclear"
        ]
        if fault := self._target_fault():
            problems.append(f"The target “{self.target.name}” {fault}.")
        if not self.inputs:
            hint = "To use a column that is left out, set its type." if self.left_out else ""
            parts = ["No column is left to predict the target from.", *self._omissions(), hint]
            problems.append(" ".join(parts).strip())
        return problems

    def check(self) -> None:
        if problems := self.problems:
            raise TableError("\n".join(problems[:10]))

    @property
    def notes(self) -> list[str]:
        """Every decision that was made for the user."""
        target = self.target
        goal = f"one of {len(target.labels)} classes" if self.classifies else "a number"
        how = "" if self.target_was_chosen else " To predict another column, set the target."
        notes = [*self.table.notes, f"Predicting “{target.name}”, {goal}.{how}"]
        notes += [*self.row_notes, *self._omissions()]
        return notes + [f"Column “{c.name}”: {c.note}" for c in [target, *self.inputs] if c.note]

    @property
    def row_notes(self) -> list[str]:
        unlabelled = len(self.table) - len(self.rows)
        return [f"Rows without a target ({unlabelled:,}) are left out."] if unlabelled else []

    def _omissions(self) -> Iterator[str]:
        for reason in dict.fromkeys(self.left_out.values()):
            names = [name for name, why in self.left_out.items() if why == reason]
            yield f"Left out: {quoted(names)} ({reason})."

    def _target_fault(self) -> str:
        target = self.target
        if target.kind == "unclear":
            return ""
        if target.kind in UNUSABLE:
            return f"{UNUSABLE[target.kind]}. Choose another target"
        if len(self.rows) < MIN_ROWS:
            return f"has {len(self.rows)} values; learning needs at least {MIN_ROWS} rows"
        if target.distinct < 2:
            return "is the same in every row, so there is nothing to learn"
        if len(target.labels) > MAX_CLASSES:
            return f"has {len(target.labels):,} classes; the limit is {MAX_CLASSES}"
        return ""


def select(content: bytes, options: TableOptions) -> Selection:
    table = Table(content, options)
    numbers, categories = table.require(options.numbers), table.require(options.categories)
    if both := [name for name in numbers if name in categories]:
        raise TableError(f"{quoted(both)} cannot be both numbers and categories.")
    columns = {}
    for name in table.names:
        if name in numbers:
            columns[name] = table.columns.numbers(name, lenient=True)
        elif name in categories:
            columns[name] = as_categories(name, table.texts[name])
        else:
            columns[name] = table.columns.infer(name)

    typed = {*numbers, *categories}
    reasons = {name: _why_leave_out(column, name in typed) for name, column in columns.items()}
    if sum(not reason for reason in reasons.values()) < 2:
        # With nothing else to learn from, 1, 2, 3 is a measurement unless its name says otherwise.
        counters = (name for name, reason in reasons.items() if reason == IDENTIFIES)
        reasons |= {name: "" for name in counters if not IDENTIFIER.fullmatch(name)}
    reasons |= dict.fromkeys(table.require(options.drop), "by your choice")
    usable = [name for name, reason in reasons.items() if not reason]
    candidates = [columns[name] for name in usable or table.names]
    name = table.require([options.target])[0] if options.target else _guess(candidates)
    if name not in numbers and _looks_like_classes(columns[name]):
        columns[name] = as_categories(name, _whole_numbers(columns[name]))
    left_out = {other: reason for other, reason in reasons.items() if reason and other != name}
    for column in columns.values():
        if len(column.labels) > MAX_CATEGORIES and column.name != name:
            column.note += f" Only the commonest {MAX_CATEGORIES} categories are told apart."
        if column.kind == "number" and (row := _outlier(column.values)) is not None:
            column.note += (
                f" {column.values[row]:g} on line {table.lines[row]} dwarfs the other values. "
                "If it is a slip or stands for “missing”, empty that cell."
            )
        column.note = column.note.strip()
    return Selection(table, columns, columns[name], left_out, bool(options.target))


def _outlier(values: np.ndarray) -> int | None:
    """The row of a value such as -9999, beside which scaling would flatten all the others."""
    low, middle, high = np.nanquantile(values, [0.05, 0.5, 0.95], method="nearest")
    distances = np.abs(values / 2 - middle / 2)  # halved, so that nothing overflows
    row = int(np.nanargmax(distances))
    return row if distances[row] / OUTLIER_SPANS > high / 2 - low / 2 > 0 else None


def _guess(columns: list[Column]) -> str:
    by_key = {fold(column.name): column.name for column in columns}
    # A last column that is mostly blank holds remarks.
    filled = [c for c in columns if c.kind == "unclear" or c.present.mean() >= 0.5] or columns
    # "y" beside "x" is more likely a coordinate.
    likely = (key for key in TARGET_NAMES if key in by_key and not (key == "y" and "x" in by_key))
    return by_key.get(next(likely, ""), filled[-1].name)


def _why_leave_out(column: Column, typed_by_user: bool) -> str:
    if column.kind == "text" and IDENTIFIER.fullmatch(column.name):
        return IDENTIFIES
    if column.kind in UNUSABLE:
        return UNUSABLE[column.kind]
    if typed_by_user:
        return ""
    if column.kind == "number" and DATED.search(column.name) and np.nanmin(column.values) > 10_000:
        return UNUSABLE["date"]  # as a spreadsheet's day numbers, or as 20240131
    if _is_identifier(column):
        return IDENTIFIES
    if column.kind != "unclear" and column.distinct == 1 and column.present.all():
        return "has a single value"
    return ""


def _is_identifier(column: Column) -> bool:
    if column.kind == "unclear":
        return bool(IDENTIFIER.fullmatch(column.name))
    values = column.values[column.present]
    if (values % 1).any():
        return False
    variety = column.distinct / len(values)
    if IDENTIFIER.fullmatch(column.name):
        return variety > 0.5 or column.distinct > MAX_CATEGORIES
    if column.kind == "category":
        return variety == 1 and len(values) > 2
    counts_rows = variety == 1 and len(values) >= 10 and np.ptp(values) == len(values) - 1
    return bool(counts_rows or (variety > 0.9 and SERIAL.fullmatch(column.name)))


def _looks_like_classes(column: Column) -> bool:
    if column.kind != "number" or (column.values[column.present] % 1).any():
        return False
    return column.distinct <= max(2, min(WHOLE_NUMBER_CLASSES, column.present.sum() / 3))


def _whole_numbers(column: Column) -> str:
    return "\n".join("" if np.isnan(value) else f"{value:.0f}" for value in column.values.tolist())
