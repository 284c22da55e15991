"""Rows of an XLSX workbook."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from neatcore.tables.limits import TableError
from neatcore.tables.rows import Row, Source
from neatcore.tables.workbook_size import check_workbook

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes, sheet_name: str | None) -> Source:
    """The named sheet, or else the visible one with the most cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise TableError("This is not an XLSX workbook. Save the data as CSV, TSV or XLSX.")
            check_workbook(archive)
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
    except TableError:
        raise
    except _DAMAGE as error:
        raise TableError(f"The file is not a readable XLSX workbook ({error}).") from None
    if sheet is None or not sheet.height:
        raise TableError("The workbook is empty.")
    notes = [f"The sheet “{sheet.name}” was read, of {', '.join(names)}."] if names[1:] else []
    return Source(_rows(sheet), notes)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(), start=1):
        yield Row(line, [_text(value) for value in values])


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    text = f"{value:.15g}"  # a spreadsheet's own precision
    # A stored number is never ambiguous, but the text 3.125 might be read as thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text
