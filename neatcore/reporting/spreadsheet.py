"""CSV in which users' text stays text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np

_ROWS_PER_CHUNK = 2000
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_chunks(rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    """The rows as CSV, a few thousand at a time. None becomes an empty cell."""
    remaining = iter(rows)
    while chunk := list(islice(remaining, _ROWS_PER_CHUNK)):
        yield _csv(map(_cell, row) for row in chunk)


def records_csv(labels: Sequence[Any], records: np.ndarray) -> Iterator[str]:
    """A record array of numbers, with the same labels at the start of every row."""
    columns = [repeat(_cell(label)) for label in labels]
    for start in range(0, len(records), _ROWS_PER_CHUNK):
        chunk = records[start : start + _ROWS_PER_CHUNK]
        numbers = [_finite(chunk[name]).tolist() for name in chunk.dtype.names or ()]
        yield _csv(zip(*columns, *numbers, strict=False))


def _finite(column: np.ndarray) -> np.ndarray:
    finite = np.isfinite(column)
    return column if finite.all() else np.where(finite, column, np.array(None))


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run such text as a formula, unless an apostrophe leads.
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
