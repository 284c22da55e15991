"""Rows as a file format delivers them, and turning them into columns of text."""

import unicodedata
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neatcore.tables.limits import TableError, check_shape

BATCH_ROWS = 200  # few enough to be gone before the garbage collector counts them as old
MISSING = frozenset(
    "".join(letters)
    for word in ["?", "na", "n/a", "nan", "null", "<na>", "\\n"]
    for letters in product(*zip(word, word.upper(), strict=True))
) | {"", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}


class Row(NamedTuple):
    line: int
    cells: list[str]


class Source(NamedTuple):
    """What a file format delivers."""

    rows: Iterator[Row]
    notes: list[str]
    decimal: str | None = None  # the decimal mark that the format itself suggests


def transpose(
    rows: Iterator[Row], width: int, notes: list[str]
) -> tuple[list[str], NDArray[np.int32]]:
    pieces: list[list[str]] = [[] for _ in range(width)]
    lines: list[int] = []
    short: list[int] = []
    while batch := list(islice(rows, BATCH_ROWS)):
        for line, cells in batch:
            if len(cells) < width:
                short.append(line)
                cells += [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                raise TableError(
                    f"Line {line} has {len(cells)} cells where the table has {width} columns. "
                    "Put quotation marks around any value that contains the separator."
                )
            lines.append(line)
        check_shape(len(lines), width)
        columns = zip(*(row.cells for row in batch), strict=False)
        for piece, column in zip(pieces, columns, strict=False):
            piece.append(_join(column))
    if short:
        notes.append(
            f"Rows that end early ({len(short):,}, from line {short[0]}) "
            "have their last cells counted as missing."
        )
    return ["\n".join(piece) for piece in pieces], np.array(lines, dtype=np.int32)


def _join(cells: tuple[str, ...]) -> str:
    """One line per cell, without stray spaces, and blank where the value is missing."""
    if len(f"<{''.join(cells)}>".split(maxsplit=1)) > 1:
        cells = tuple(" ".join(cell.split()) for cell in cells)
    if not MISSING.isdisjoint(cells):
        cells = tuple("" if cell in MISSING else cell for cell in cells)
    return unicodedata.normalize("NFC", "\n".join(cells))
