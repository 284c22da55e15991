"""Which rows a run trains on and which it is tested on."""

import warnings
from itertools import islice

import numpy as np

from neatcore.tasks.base import Context

HOLD_OUT_FOLDS = 10
"""A run without folds holds out one part in this many."""
FEWEST_TO_STRATIFY = 20


def split_rows(
    targets: np.ndarray, context: Context, stratify: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Training and test indices. The folds of one seed partition the rows."""
    from sklearn.model_selection import KFold, StratifiedKFold

    folds = min(context.folds or HOLD_OUT_FOLDS, len(targets))
    stratify = (
        stratify
        and len(targets) >= FEWEST_TO_STRATIFY
        and int(np.unique(targets, return_counts=True)[1].max()) >= folds
    )
    kind = StratifiedKFold if stratify else KFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = kind(folds, shuffle=True, random_state=context.seed).split(targets, targets)
        return next(islice(splits, context.fold or 0, None))
