"""From a file's bytes to named columns."""

import hashlib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from neatcore.tables.columns import ColumnReader, fold
from neatcore.tables.delimited import read_delimited
from neatcore.tables.layout import find_table
from neatcore.tables.limits import TableError, check_size
from neatcore.tables.options import FileOptions
from neatcore.tables.workbook import read_workbook

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"  # also the wrapper of a workbook with a password


def load_file(path: str | Path) -> bytes:
    check_size(Path(path).stat().st_size)
    return Path(path).read_bytes()


def data_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Table:
    """A file's cells. `columns` turns them into numbers or categories on demand."""

    def __init__(self, content: bytes, options: FileOptions) -> None:
        check_size(len(content))
        if not content:
            raise TableError("The file is empty.")
        if content.startswith(OLD_EXCEL):
            raise TableError("This is an old or locked Excel file. Save it as plain XLSX or CSV.")
        if content.startswith(ZIP):
            source = read_workbook(content, options.sheet)
        else:
            source = read_delimited(content, options.encoding)
        header = {"yes": True, "no": False}.get(options.header)
        grid = find_table(source, header, options.first_line)
        self.names, self.notes, self.lines = grid.names, grid.notes, grid.lines
        self.texts = dict(zip(grid.names, grid.columns, strict=True))
        mark = {"point": ".", "comma": ","}.get(options.decimal)
        self.columns = ColumnReader(self.texts, grid.lines, mark, source.decimal)
        self._by_key = {_key(name): name for name in reversed(self.names)}

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The table's own spelling of a column's name."""
        return name if name in self.texts else self._by_key.get(_key(name))

    def require(self, names: Iterable[str]) -> list[str]:
        found = {name: self.find(name) for name in names}
        if absent := [name for name, match in found.items() if match is None]:
            near = get_close_matches(absent[0], set(self.names) - set(found.values()), n=1)
            hint = f"Did you mean “{near[0]}”?" if near else f"It has {quoted(self.names)}."
            raise TableError(f"The table has no column {quoted(absent)}. {hint}")
        return [match for match in found.values() if match is not None]


def quoted(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"“{name[:60]}”" for name in names[:most]) + more


def _key(name: str) -> str:
    return fold(name.replace("_", " "))
