"""What a held-out score means: two baselines beside it, and where the errors fall."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from neatcore.interface import Choice, Interface

MOST_BASELINE_CELLS = 5_000_000  # a larger table lends the linear model a sample of its rows
MOST_RESIDUALS = 300
SHUFFLE_BUDGET = 100_000_000  # multiplications: about a fifth of a second


def score(truth: np.ndarray, predicted: np.ndarray, classifies: bool) -> float | None:
    """Accuracy, or R², which is undefined when all true values are equal."""
    if classifies:
        return float((predicted == truth).mean())
    if not np.ptp(truth):
        return None
    explained = 1 - ((predicted - truth) ** 2).mean() / truth.var()
    return float(explained) if np.isfinite(explained) else None


def baselines(
    known: tuple[np.ndarray, np.ndarray], test: tuple[np.ndarray, np.ndarray], classifies: bool
) -> dict[str, float | None]:
    """Scores of the commonest class or the mean, and of logistic or ridge regression."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression, Ridge
    from threadpoolctl import threadpool_limits

    (sensors, targets), (test_sensors, truth) = known, test
    usual = np.bincount(targets).argmax() if classifies else targets.mean()
    trivial = linear = np.full(len(truth), usual)
    sample = np.random.default_rng(0).permutation(len(targets))
    sample = np.sort(sample[: MOST_BASELINE_CELLS // sensors.shape[1]])
    if np.ptp(targets[sample]):
        model = LogisticRegression(max_iter=1000) if classifies else Ridge()
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            linear = model.fit(sensors[sample], targets[sample]).predict(test_sensors)
    return {
        "trivial": score(truth, trivial, classifies),
        "linear": score(truth, linear, classifies),
    }


def errors(interface: Interface, truth: np.ndarray, predicted: np.ndarray) -> dict[str, Any]:
    """A confusion matrix by true and then predicted class, or residuals in the target's units."""
    answer = interface.answer
    if isinstance(answer, Choice):
        counts = np.zeros((len(answer.labels),) * 2, int)
        np.add.at(counts, (truth, predicted), 1)
        return {"confusion": {"labels": answer.labels, "counts": counts.tolist()}}
    actual, answered = (v * answer.scale[0] + answer.offset[0] for v in (truth, predicted))
    shown = slice(None, None, -(-len(actual) // MOST_RESIDUALS))
    return {
        "mean_absolute_error": float(np.abs(answered - actual).mean()),
        "residuals": {
            "predicted": [float(f"{value:.9g}") for value in answered[shown]],
            "residual": [float(f"{value:.6g}") for value in (actual - answered)[shown]],
        },
    }


def importance(
    predict: Callable[[np.ndarray], np.ndarray],
    test: tuple[np.ndarray, np.ndarray],
    interface: Interface,
    links: int,
) -> dict[str, float]:
    """By input, how far the score falls when its values are shuffled among the test rows."""
    (sensors, truth), classifies = test, isinstance(interface.answer, Choice)
    cost = len(interface.inputs) * (links + sensors.shape[1])
    random = np.random.default_rng(0)
    # A small table is gone through many times, so that no single shuffle decides.
    rows = np.resize(random.permutation(len(truth)), np.clip(SHUFFLE_BUDGET // cost, 50, 4000))
    sample, truth, others = sensors[rows], truth[rows], random.permutation(rows)
    intact = score(truth, predict(sample), classifies)
    falls, first = {}, 0
    for item in interface.inputs:
        own = slice(first, first := first + len(item.sensors))
        sample[:, own] = sensors[others, own]
        shuffled = score(truth, predict(sample), classifies)
        sample[:, own] = sensors[rows, own]
        if intact is not None and shuffled is not None and shuffled != intact:
            falls[item.name] = round(intact - shuffled, 4)
    return falls
