"""What a table may hold, and the error that tells a user why one cannot be used."""

MAX_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 1_000_000_000  # of the XML inside a workbook
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000


class TableError(ValueError):
    """A table cannot be read or used. The message names the cause and, if there is one, the fix."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"The file has {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f} MB."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise TableError(f"The table has more than {limit:,} {unit}, which is the limit.")
