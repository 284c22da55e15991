"""What a table's page shows, as JSON. It is stored, so that opening the page parses nothing."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from neatcore.tables import Column, Selection

SHOWN_ROWS = 8
SHOWN_CHARACTERS = 60
SHOWN_CATEGORIES = 4


def describe(selection: Selection) -> dict[str, Any]:
    columns = list(selection.columns.values())
    target = selection.target
    return {
        "rows": len(selection.table),
        "width": len(columns),
        "target": target.name,
        "classifies": selection.classifies,
        "labelled": len(selection.rows),
        "inputs": len(selection.inputs),
        "balance": _balance(target) if selection.classifies else [],
        "histogram": _histogram(target) if target.kind == "number" else [],
        "notes": selection.table.notes + selection.row_notes,
        "problems": selection.problems,
        "columns": [_column(column, selection.left_out.get(column.name, "")) for column in columns],
        "head": [list(row) for row in zip(*map(_first_cells, columns), strict=True)],
    }


def _column(column: Column, left_out: str) -> dict[str, Any]:
    known = column.values[column.present]
    if column.kind == "number":
        missing = len(column.values) - len(known)
        summary = f"{known.min():,.6g} to {known.max():,.6g}, median {np.median(known):,.6g}"
    else:
        missing = column.text.split("\n").count("")
        names = [share["label"] for share in _balance(column)]
        more = len(column.labels) - SHOWN_CATEGORIES
        summary = ", ".join(names[:SHOWN_CATEGORIES]) + (f" and {more:,} more" if more > 0 else "")
    return {
        "name": column.name,
        "kind": column.kind,
        "missing": missing,
        "summary": summary or ", ".join(filter(None, _first_cells(column)[:2])),
        "left_out": left_out,
        "note": column.note,
    }


def _balance(column: Column) -> list[dict[str, Any]]:
    counts = np.bincount(column.values[column.present], minlength=len(column.labels))
    return [
        _bar(column.labels[index][:SHOWN_CHARACTERS], counts[index], counts)
        for index in np.argsort(-counts, kind="stable")[:100]
    ]


def _histogram(column: Column) -> list[dict[str, Any]]:
    values = column.values[column.present]
    edges = np.linspace(values.min(), values.max(), 9)
    counts = np.bincount(np.searchsorted(edges[1:-1], values, side="right"), minlength=8)
    return [
        _bar(f"{low:,.4g} to {high:,.4g}", count, counts)
        for low, high, count in zip(edges, edges[1:], counts.tolist(), strict=False)
    ]


def _bar(label: str, count: int, counts: np.ndarray) -> dict[str, Any]:
    return {"label": label, "count": int(count), "share": float(count / counts.sum())}


def _first_cells(column: Column) -> list[str]:
    """Numbers appear as they were understood, so that a misread one can be seen."""
    if column.kind == "number":
        return ["" if np.isnan(value) else f"{value:.15g}" for value in column.values[:SHOWN_ROWS]]
    return [cell[:SHOWN_CHARACTERS] for cell in column.text.split("\n", SHOWN_ROWS)[:SHOWN_ROWS]]
