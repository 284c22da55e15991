"""Tables whose headings sort them."""

from collections.abc import Container, Mapping
from typing import NamedTuple


class Column(NamedTuple):
    title: str
    sort: str
    """The `sort` that a click on the heading asks for."""
    order: str
    """For `aria-sort`: how the table is sorted by this column now, if it is."""
    numeric: bool


def columns(titles: Mapping[str, str], sort: str, numeric: Container[str]) -> list[Column]:
    return [
        Column(
            title,
            sort=f"-{key}" if sort == key else key,
            order={key: "ascending", f"-{key}": "descending"}.get(sort, ""),
            numeric=key in numeric,
        )
        for key, title in titles.items()
    ]
