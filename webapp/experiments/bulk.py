"""Inserting many rows at once, about ten times as fast as `bulk_create` can."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


def insert_rows(
    model: type[models.Model], names: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Insert plain values for the fields in `names`. Every other field gets its default."""
    others = [field for field in _fields(model) if field.attname not in names]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
    columns = [*names, *(field.attname for field in others)]
    target = f"{_table(model)} ({_list(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + defaults)
        else:
            places = ", ".join(["%s"] * len(columns))
            values: Any = (row + defaults for row in rows)
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", values)


def copy_run_rows(model: type[models.Model], source: int, target: int) -> None:
    """Give run `target` a copy of the rows of run `source`, without fetching them."""
    columns = _list(field.attname for field in _fields(model) if field.attname != "run_id")
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_table(model)} (run_id, {columns}) "
            f"SELECT %s, {columns} FROM {_table(model)} WHERE run_id = %s",
            [target, source],
        )


def _fields(model: type[models.Model]) -> list[models.Field]:
    return [field for field in model._meta.fields if not field.primary_key]


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def _list(columns: Iterable[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, columns))
