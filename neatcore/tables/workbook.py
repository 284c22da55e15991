"""Rows of an XLSX workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from neatcore.tables.layout import Row, Source
from neatcore.tables.limits import MAX_UNPACKED_BYTES, TableError, check_shape

# The address of a cell with content; an empty one, kept only for its colour, closes itself.
FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*+(?<!/)>""")
CHUNK_BYTES = 1 << 22


def read_workbook(content: bytes, sheet_name: str | None) -> Source:
    """The named sheet, or else the visible one with the most cells."""
    try:
        _check_extent(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        if sheet_name and sheet_name not in workbook.sheet_names:
            raise TableError(f"There is no sheet “{sheet_name}”. The sheets: {', '.join(names)}.")
        sheet = max(
            (
                workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([sheet_name] if sheet_name else names)
            ),
            key=lambda sheet: sheet.height * sheet.width,
            default=None,
        )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise TableError(f"The file is not a readable XLSX workbook ({error}).") from None
    if sheet is None or not sheet.height:
        raise TableError("The workbook is empty.")
    notes = [f"The sheet “{sheet.name}” was read, of {', '.join(names)}."] if names[1:] else []
    return Source(_rows(sheet), notes)


def _check_extent(content: bytes) -> None:
    """Calamine allocates a sheet's whole rectangle, so one far-off cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise TableError(
                f"The workbook unpacks to {unpacked / 1e6:,.0f} MB; the limit is "
                f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB. Save the sheet as CSV."
            )
        if "xl/workbook.xml" not in archive.namelist():
            raise TableError("This is not an XLSX workbook. Save the data as CSV, TSV or XLSX.")
        for member in archive.infolist():
            with archive.open(member) as part:
                _check_addresses(part)


def _check_addresses(part: IO[bytes]) -> None:
    rows = columns = 0
    chunk = b""
    while more := part.read(CHUNK_BYTES):
        chunk = chunk[-200:] + more
        if addresses := FILLED_CELL.findall(chunk):
            letters, numbers = zip(*addresses, strict=True)
            columns = max(columns, *map(_column_number, set(letters)))
            rows = max(rows, *map(int, set(numbers)))
            check_shape(rows, columns)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(), start=1):
        yield Row(line, [_text(value) for value in values])


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"  # a spreadsheet's own precision
    # A stored number is never ambiguous, but the text 3.125 might be read as thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
