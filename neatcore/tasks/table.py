"""Predicting one column of a user's table from the others."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from neatcore.network.network import Network
from neatcore.tables import scoring
from neatcore.tables.columns import Column
from neatcore.tables.limits import TableError
from neatcore.tables.options import TableOptions
from neatcore.tables.preparation import encode, encode_target, fit_interface
from neatcore.tables.selection import Selection, select
from neatcore.tables.splits import hold_out
from neatcore.tables.table import data_hash, load_file
from neatcore.tasks.base import Assessment, Context
from neatcore.tasks.folds import split_rows
from neatcore.tasks.registry import TABLE
from neatcore.tasks.supervised import Rows, SupervisedTask

if TYPE_CHECKING:
    from neatcore.spec import Spec

FEWEST_TO_VALIDATE = 3  # rows; fewer would pick the champion by chance
LINK_PRICE = 0.01  # nats of validation loss


class ColumnsTask(SupervisedTask):
    """Learns from columns that are already in memory."""

    fitness_help = (
        "On the training rows: for classes, the typical probability given to the right one; "
        "for numbers, R². 1 is perfect."
    )

    def set_columns(
        self,
        inputs: Sequence[Column],
        target: Column,
        known: np.ndarray,
        test: np.ndarray,
        validation_share: float,
    ) -> None:
        """The `known` rows are divided into training and validation rows."""
        self.classifies = target.kind == "category"
        random = np.random.default_rng([self.context.seed, self.context.fold or 0, 1])
        kept, held = hold_out(target.values[known], validation_share, self.classifies, random)
        if len(held) < FEWEST_TO_VALIDATE:
            kept, held = np.arange(len(known)), held[:0]
        interface = fit_interface(inputs, target, known[kept])
        train, self.validation, testing = (
            Rows(encode(interface, inputs, rows), encode_target(interface, target, rows))
            for rows in (known[kept], known[held], test)
        )
        self.set_rows(
            interface, train, testing if len(test) else None, self.validation if len(held) else None
        )

    def validate(self, network: Network) -> float:
        """Each link has a small price, so that a larger network must be more than luckier."""
        fitness = super().validate(network)
        price = LINK_PRICE * len(network.edges) / len(self.validation.targets)
        if self.classifies:
            return fitness * math.exp(-price)
        return 1 - (1 - fitness) * math.exp(2 * price)


class TableTask(ColumnsTask):
    title = "Your own table"
    summary = "Predict one column of a CSV, TSV or XLSX file from the others."
    Options = TableOptions

    def __init__(self, options: TableOptions, context: Context) -> None:
        super().__init__(options, context)
        content = _content(context.name, context.data)
        self.selection = selection = _open(content, options, context.folds)
        rows, classifies = selection.rows, selection.classifies
        targets = selection.target.values[rows]
        if context.folds:
            known, test = split_rows(targets, context, classifies)
        else:
            random = np.random.default_rng(context.seed)
            known, test = hold_out(targets, options.test_share, classifies, random)
        if len(known) < 2:
            raise TableError("Too few rows are left to train on. Lower the test share.")
        self.set_columns(
            selection.inputs, selection.target, rows[known], rows[test], options.validation_share
        )

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 1e-4

    def assess(self, network: Network, seed: int) -> Assessment:
        train, validation, test = self.train, self.validation, self.test_rows
        details: dict[str, Any] = {
            "target": self.selection.target.name,
            "metric": "accuracy" if self.classifies else "R²",
            "training_rows": len(train.targets),
            "validation_rows": len(validation.targets),
            "test_rows": len(test.targets) if test else 0,
        }
        if test is None:
            return Assessment(None, details)
        predicted = self.predict(network, test.sensors)
        known = Rows(*map(np.concatenate, zip(train, validation, strict=True)))
        for name, score in scoring.baselines(known, test, self.classifies).items():
            details[f"{name}_baseline"] = score
        if np.isfinite(predicted).all():
            details |= scoring.errors(self.interface, test.targets, predicted)
            details["importance"] = scoring.importance(
                partial(self.predict, network), test, self.interface, len(network.edges)
            )
        return Assessment(scoring.score(test.targets, predicted, self.classifies), details)


def inspect(spec: Spec, data: bytes | None = None) -> tuple[str, list[str]]:
    """The table's hash, and what was decided for the user. Raises `TableError` if it won't do."""
    content, notes = _content(spec.task, data), []
    for variant in spec.resolve():
        notes += _open(content, TableOptions(**variant.options), spec.folds).notes
    return _hash(content), list(dict.fromkeys(notes))


def _content(name: str, data: bytes | None) -> bytes:
    if data is None and name == TABLE:
        raise TableError("Give the path of a CSV, TSV or XLSX file as the task.")
    return load_file(name) if data is None else data


def _open(content: bytes, options: TableOptions, folds: int | None) -> Selection:
    if options.sha256 and options.sha256 != (found := _hash(content)):
        raise TableError(
            f"This is not the table that the experiment used: its SHA-256 is {found}, not "
            f"{options.sha256}. To use it anyway, clear the option “sha256”."
        )
    reading = options.model_dump_json(exclude={"sha256", "test_share", "validation_share"})
    selection = _select(content, reading)
    if (folds or 1) > len(selection.rows):
        raise TableError(f"{len(selection.rows)} rows are too few for {folds} folds.")
    return selection


# Every fold, seed and slice of an experiment builds its task again from the same file.
_hash = lru_cache(maxsize=1)(data_hash)


@lru_cache(maxsize=1)
def _select(content: bytes, options_json: str) -> Selection:
    selection = select(content, TableOptions.model_validate_json(options_json))
    selection.check()
    return selection
