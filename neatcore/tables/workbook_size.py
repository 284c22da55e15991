"""How much memory a workbook would take, found out before it is loaded.

Calamine allocates each sheet's whole rectangle, and copies a shared string into every cell that
uses it. Either lets a file of a few kilobytes exhaust the memory, which ends the process.
"""

import string
import zipfile
from functools import lru_cache
from typing import IO
from xml.parsers import expat

from neatcore.tables.limits import MAX_COLUMNS, MAX_UNPACKED_BYTES, TableError, check_shape

STRINGS = "xl/sharedstrings.xml"
# A sheet may span this many cells, or this many for each one that is filled.
FREE_CELLS, CELLS_PER_FILLED = 5_000_000, 10


def check_workbook(archive: zipfile.ZipFile) -> None:
    members = sorted(archive.infolist(), key=lambda member: member.filename.lower() != STRINGS)
    unpacked = sum(member.file_size for member in members)
    _check_unpacked(unpacked)
    lengths: list[int] = []
    for member in members:
        tally = _Tally(lengths)
        try:
            with archive.open(member) as part:
                tally.read(part)
        except expat.ExpatError:
            if tally.filled or member.filename.endswith(".xml"):  # Otherwise a picture, say.
                raise
        tally.check()
        _check_unpacked(unpacked := unpacked + tally.shared_text)


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; the limit is "
            f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save the sheet as CSV."
        )


class _Tally:
    """Of one part of a workbook. The shared strings add their lengths to `lengths`."""

    def __init__(self, lengths: list[int]) -> None:
        self.lengths = lengths
        self.row = self.column = self.rows = self.columns = self.filled = self.shared_text = 0
        self.tag, self.is_shared = "", False

    def read(self, part: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        while chunk := part.read(1 << 20):
            parser.Parse(chunk)
            check_shape(self.rows, self.columns)

    def check(self) -> None:
        if self.rows * self.columns > max(FREE_CELLS, CELLS_PER_FILLED * self.filled):
            raise TableError(
                f"A sheet reaches row {self.rows:,} and column {self.columns:,}, but only "
                f"{self.filled:,} cells are filled. Delete the stray ones, or save it as CSV."
            )

    def _element(self, name: str, attributes: dict[str, str]) -> None:
        self.tag = tag = name.rpartition(":")[2]
        # A row or a cell without an address follows the one before.
        if tag == "c":
            self.is_shared, self.column = attributes.get("t") == "s", self.column + 1
            if address := attributes.get("r"):
                letters = address.rstrip(string.digits)
                self.column, self.row = _column_number(letters), int(address[len(letters) :])
        elif tag in ("v", "is"):
            self.filled += 1
            self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.lengths.append(0)

    def _text(self, text: str) -> None:
        if self.tag == "v":
            if self.is_shared and text.strip() and 0 <= int(text) < len(self.lengths):
                self.shared_text += self.lengths[int(text)]
        elif self.tag == "t" and self.lengths and not self.column:
            self.lengths[-1] += len(text)


@lru_cache(maxsize=MAX_COLUMNS)
def _column_number(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(letters.upper()[::-1][:7]))
