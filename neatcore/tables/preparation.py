"""Imputation, scaling and encoding: fitted on training rows, stored in the `Interface`."""

import re
from collections.abc import Sequence

import numpy as np

from neatcore.interface import CategoryInput, Choice, Interface, NumberInput, Values
from neatcore.tables.columns import Column, fold
from neatcore.tables.limits import MAX_CELLS, TableError
from neatcore.tables.selection import MAX_CATEGORIES

LARGEST = 1e150  # the square of anything larger overflows


def fit_interface(inputs: Sequence[Column], target: Column, training: np.ndarray) -> Interface:
    """Nothing of any row outside `training` is looked at, except which classes there are."""
    answer: Choice | Values
    if target.kind == "number":
        offset, scale = _centre_and_spread(target.name, target.values[training])
        outputs, answer = [target.name], Values(offset=[offset], scale=[scale], scalar=True)
    else:
        named = target.labels if len(target.labels) > 2 else target.labels[-1:]
        outputs = [f"{target.name} = {label}" for label in named]
        whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", label) for label in target.labels)
        answer = Choice(labels=[int(label) if whole else label for label in target.labels])
    return Interface(
        inputs=[_fit_input(column, training) for column in inputs],
        outputs=outputs,
        answer=answer,
        unbounded=True,
    )


def _fit_input(column: Column, training: np.ndarray) -> NumberInput | CategoryInput:
    known = column.values[training][column.present[training]]
    if column.kind == "category":
        counts = np.bincount(known, minlength=len(column.labels))
        commonest = np.argsort(-counts, kind="stable")[:MAX_CATEGORIES]
        seen = [column.labels[index] for index in sorted(commonest) if counts[index]]
        return CategoryInput(name=column.name, categories=seen or [""])
    if not len(known):
        return NumberInput(name=column.name, fill=0.0)
    offset, scale = _centre_and_spread(column.name, known)
    return NumberInput(name=column.name, offset=offset, scale=scale, fill=float(np.median(known)))


def _centre_and_spread(name: str, values: np.ndarray) -> tuple[float, float]:
    if np.abs(values).max() > LARGEST:
        raise TableError(f"Column “{name}” has a number beyond {LARGEST:g}, too large to scale.")
    # A constant column's deviation is rounding error, not always 0.
    return float(values.mean()), (np.ptp(values) and float(values.std())) or 1.0


def encode(interface: Interface, inputs: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    """`Interface.encode` for many rows at once: an array of shape (rows, sensors)."""
    width = len(interface.sensors)
    if len(rows) * width > 2 * MAX_CELLS:
        raise TableError(
            f"With a node for each category, the table has more than {2 * MAX_CELLS:,} cells. "
            "Leave out some columns."
        )
    sensors = np.zeros((width, len(rows)))
    at = 0
    for item, column in zip(interface.inputs, inputs, strict=True):
        values = column.values[rows]
        if isinstance(item, NumberInput):
            filled = values if item.fill is None else np.where(np.isnan(values), item.fill, values)
            sensors[at] = (filled - item.offset) / item.scale
        else:
            codes = {fold(label): code for code, label in enumerate(column.labels)} | {"": -1}
            for place, category in enumerate(item.categories, start=at):
                sensors[place] = values == codes.get(fold(category), -2)
        at += len(item.sensors)
    return sensors.T


def encode_target(interface: Interface, target: Column, rows: np.ndarray) -> np.ndarray:
    """Class numbers, or values on the scale of the network's output."""
    answer = interface.answer
    if isinstance(answer, Choice):
        return target.values[rows]
    return (target.values[rows] - answer.offset[0]) / answer.scale[0]
