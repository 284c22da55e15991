"""Rows of a CSV or TSV file."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit

from neatcore.tables.limits import TableError, check_shape
from neatcore.tables.rows import Row, Source

# In order of preference: a file that splits evenly at semicolons and at commas has decimal commas.
SEPARATORS = "\t;|,"
SAMPLE_LINES = 100
SAMPLE_WIDTH = 1_000_000  # characters
BINARY = re.compile(r"[\x01-\x08\x0e-\x19]")


def read_delimited(content: bytes, encoding: str | None) -> Source:
    # Statistical detectors took short UTF-8 and Windows files for rarer code pages in our trials.
    decoded = UnicodeDammit(
        content, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"]
    )
    text = (decoded.unicode_markup or "").replace("\0", "")
    if len(BINARY.findall(text[:2000])) > 10 or text.startswith("%PDF"):
        raise TableError("This is not a table. Save the data as CSV, TSV or XLSX.")
    if text.lstrip()[:2].rstrip() in ("{", "[", "[{", '{"', "<?", "<!"):
        raise TableError("This looks like JSON, XML or HTML. Save the data as CSV, TSV or XLSX.")
    notes = []
    if not (encoding or "utf" in str(decoded.original_encoding) or text.isascii()):
        notes.append(
            f"The text was read as {decoded.original_encoding}. "
            "If letters look wrong, set the option “encoding”."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    check_shape(text.count("\n") - text.count("\n\n"), 1)
    lines = text.split("\n")
    sample = [line[:SAMPLE_WIDTH] for line in lines[:SAMPLE_LINES] if line.strip()]
    separator = _separator(sample)
    return Source(_rows(lines, separator), notes, decimal="." if separator == "," else None)


def _separator(lines: list[str]) -> str:
    """The one that gives most lines the same number of fields."""

    def agreement(separator: str) -> int:
        try:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreement)
    if agreement(best) < len(lines) / 2 and agreement(" ") >= len(lines) - 1 > 0:
        return " "
    return best if agreement(best) else ","


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    # `strict` would take spaces after a closing quotation mark for a fault.
    padding = re.compile(rf'" +(?=[{separator}]|$)')
    trimmed = ((padding.sub('"', line) if '" ' in line else line) + "\n" for line in lines)
    reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f"Line {line} has a stray quotation mark or an overlong cell ({error})."
        ) from None
