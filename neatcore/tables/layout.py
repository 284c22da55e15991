"""Finds the table among a file's rows: titles above it, its header, and totals below it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from neatcore.tables import numerals
from neatcore.tables.limits import TableError, check_shape
from neatcore.tables.rows import MISSING, Row, Source, transpose

SAMPLE_CELLS = 20_000
FOOTER_ROWS = 10
SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average|median|summe|gesamt):?", re.I)


@dataclass
class Grid:
    """The table's text. A column is one string with a cell on each line: a byte per character."""

    names: list[str]
    columns: list[str]
    lines: NDArray[np.int32]  # where each row stands in the file
    notes: list[str]


def find_table(source: Source, header: bool | None, first_line: int | None) -> Grid:
    """`header` and `first_line` are worked out from the rows when they are None."""
    notes = list(source.notes)
    rows: Iterator[Row] = (
        row for row in source.rows if row.line >= (first_line or 0) and "".join(row.cells).strip()
    )
    sample = _sample(rows)
    if not sample:
        raise TableError(f"The file is empty{f' from line {first_line}' if first_line else ''}.")
    start = 0
    if not first_line:
        start = _comments(sample)
        start += _start(sample[start:])
    if start:
        notes.append(
            f"The table starts on line {sample[start].line}; "
            f"“{_glimpse(sample[0])}” above it was skipped."
        )
    body = sample[start:]
    if header is None:
        header = _is_header(body[0], body[1:])
    names = _take_header(body, notes) if header else []
    if not header:
        notes.append("There is no header, so the columns are named by position.")
    body = list(_without_asides(body, names, notes))
    if not body:
        raise TableError("The file has a header but no rows of data.")
    rows = chain(body, _without_asides(rows, names, notes))
    if names and _has_row_names(names, body):
        names = ["row names", *names]
    width = len(names) or Counter(len(row.cells) for row in body).most_common(1)[0][0]
    columns, lines = transpose(_without_footer(rows, notes), width, notes)
    names += [""] * (width - len(names))
    kept = [index for index in range(width) if names[index] or columns[index].strip()]
    names = _unique([names[index] or f"column {n}" for n, index in enumerate(kept, 1)], notes)
    return Grid(names, [columns[index] for index in kept], lines, notes)


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample: list[Row] = []
    for line, cells in rows:
        check_shape(1, len(cells))
        sample.append(Row(line, [" ".join(cell.split()) for cell in cells]))
        if len(sample) >= 30 and len(sample) * len(cells) > SAMPLE_CELLS:
            break
    return sample


def _glimpse(row: Row) -> str:
    return " ".join(" ".join(row.cells).split())[:60]


def _filled(row: Row) -> set[int]:
    return {index for index, cell in enumerate(row.cells) if cell}


def _comments(sample: list[Row]) -> int:
    """How many rows open with "# ". NumPy writes its header that way, so the last may be one."""
    count = next((n for n, row in enumerate(sample) if not row.cells[0].startswith("# ")), 0)
    if count and not _is_header(sample[count], sample[count + 1 :]):
        return count - 1
    return count


def _start(sample: list[Row]) -> int:
    """The first row that spans the columns in use. Titles and export details are narrower."""
    counts = Counter(chain.from_iterable(map(_filled, sample)))
    used = sorted(index for index, count in counts.items() if count > len(sample) / 2)
    needed = set(used[1:] or used)  # data frames leave their first column unnamed
    start = next((n for n, row in enumerate(sample) if needed <= _filled(row)), 0)
    while (
        start
        and len(needed & _filled(sample[start - 1])) >= len(needed) / 2
        and not _is_header(sample[start], sample[start + 1 :])
    ):
        start -= 1
    return start


def _compare(row: Row, below: list[Row]) -> Counter[str]:
    """Count how the row's cells relate to the columns below them."""
    findings: Counter[str] = Counter()
    others = [other for other in below if other.cells != row.cells]
    if len(others) >= 0.9 * len(below):  # The few copies may be the headers of joined files.
        below = others
    for index, cell in enumerate(row.cells):
        column = [other.cells[index] for other in below if index < len(other.cells)]
        column = [value.casefold() for value in column if value not in MISSING]
        if cell in MISSING or not column:
            continue
        if sum(map(numerals.is_number, column[:20])) > len(column[:20]) / 2:
            findings["number" if numerals.is_number(cell) else "word above numbers"] += 1
        elif cell.casefold() in column:
            findings["known category"] += 1
        elif len(set(column)) <= len(column) / 2:
            findings["new category"] += 1
    return findings


def _is_header(row: Row, below: list[Row]) -> bool:
    findings = _compare(row, below)
    if not below:
        return not any(map(numerals.is_number, row.cells))
    if findings["word above numbers"]:
        return True
    if findings["known category"] or findings["new category"]:
        return findings["new category"] > findings["known category"]
    return not findings["number"] or row.cells == [str(n) for n in range(len(row.cells))]


def _take_header(body: list[Row], notes: list[str]) -> list[str]:
    """Remove the header from `body`, with a row of group names above it or of units below it."""
    header = body.pop(0)
    findings = _compare(body[0], body[1:]) if body else Counter()
    if findings["word above numbers"] and not findings["number"] + findings["known category"]:
        second = body.pop(0)
        if len(set(second.cells) - {""}) > len(set(header.cells) - {""}):
            header, second = second, header
        notes.append(f"Line {second.line}, “{_glimpse(second)}”, is a second header: skipped.")
    return [unicodedata.normalize("NFC", name) for name in header.cells]


def _has_row_names(names: list[str], body: list[Row]) -> bool:
    """R's write.table starts each row with its number, and gives that column no name."""
    numbers = {row.cells[0] for row in body if row.cells[0].isdigit()}
    return len(numbers) == len(body) > 1 and all(
        len(row.cells) == len(names) + 1 and row.cells[-1] for row in body
    )


def _without_asides(rows: Iterable[Row], names: list[str], notes: list[str]) -> Iterator[Row]:
    """Skip comments between the rows, and the header where joined files repeat it."""
    skipped = []
    for row in rows:
        first = row.cells[0].strip("\ufeff ")
        repeat = names and first == names[0] and list(map(str.strip, row.cells[1:])) == names[1:]
        if repeat or (first.startswith("# ") and not "".join(row.cells[1:])):
            skipped.append(row.line)
        else:
            yield row
    if skipped:
        notes.append(
            f"Comments and repeats of the header ({len(skipped):,}, from line {skipped[0]}) "
            "were skipped."
        )


def _without_footer(rows: Iterator[Row], notes: list[str]) -> Iterator[Row]:
    tail = list(islice(rows, FOOTER_ROWS * 2))
    openings: Counter[str] = Counter()
    for row in rows:
        tail.append(row)
        earlier = tail.pop(0)
        if SUMMARY.fullmatch(earlier.cells[0]):
            openings[earlier.cells[0]] += 1
        yield earlier
    openings.update(row.cells[0] for row in tail)
    widest = max(len(_filled(row)) for row in tail)
    for _ in range(min(FOOTER_ROWS, len(tail) - 1)):
        first, *others = [cell.strip() for cell in tail[-1].cells if cell.strip()]
        # "average" closes a table, unless it is one of the first column's categories.
        summary = SUMMARY.fullmatch(first) and tail[-1].cells[0].strip() in (first, "")
        remark = not others and widest > 2 and not numerals.is_number(first)
        if not (remark or (summary and openings[first] <= 1)):
            break
        last = tail.pop()
        notes.append(f"Line {last.line}, “{_glimpse(last)}”, is not a row of data: skipped.")
    yield from tail


def _unique(names: list[str], notes: list[str]) -> list[str]:
    taken: set[str] = set()
    unique = []
    for name in names:
        candidate, copy = name, 1
        while candidate.casefold() in taken:
            copy += 1
            candidate = f"{name} ({copy})"
        if copy > 1:
            notes.append(f"A second column “{name}” is called “{candidate}”.")
        taken.add(candidate.casefold())
        unique.append(candidate)
    return unique
