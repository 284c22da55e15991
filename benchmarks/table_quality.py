"""Held-out scores on tables, beside a linear model and a 10-unit MLP on the same folds.

python benchmarks/table_quality.py                               5 × 5 folds on every table
python benchmarks/table_quality.py iris moons --repeats 1        a quick look
python benchmarks/table_quality.py my.csv --set target=species   a file of your own
"""

import argparse
import io
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn import datasets
from sklearn.neural_network import MLPClassifier, MLPRegressor

import neatcore
from neatcore.cli.request import parse_assignment


def checkerboard() -> tuple[np.ndarray, np.ndarray]:
    """The signs of two columns of six decide."""
    table = np.random.default_rng(0).uniform(-1, 1, (1000, 6))
    return table, table[:, 0] * table[:, 1] > 0


TABLES: dict[str, Callable[[], tuple[np.ndarray, np.ndarray]]] = {
    "iris": lambda: datasets.load_iris(return_X_y=True),
    "wine": lambda: datasets.load_wine(return_X_y=True),
    "breast-cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "moons": lambda: datasets.make_moons(600, noise=0.2, random_state=0),
    "circles": lambda: datasets.make_circles(600, noise=0.1, factor=0.5, random_state=0),
    "checkerboard": checkerboard,
    "clusters": lambda: datasets.make_classification(
        2000, 20, n_informative=6, n_classes=3, n_clusters_per_class=3, random_state=0
    ),
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "friedman": lambda: datasets.make_friedman1(1000, noise=1, random_state=0),
}


def content_of(name: str) -> bytes:
    if name not in TABLES:
        return Path(name).read_bytes()
    table, targets = TABLES[name]()
    header = ",".join([*(f"x{n}" for n in range(table.shape[1])), "target"])
    file = io.BytesIO()
    np.savetxt(file, np.c_[table, targets], "%.10g", ",", header=header, comments="")
    return file.getvalue()


def one_fold(plan: neatcore.RunPlan, content: bytes) -> dict[str, float]:
    run, started = neatcore.Run(plan, data=content), time.process_time()
    run.advance()
    seconds, result = time.process_time() - started, run.result()
    task: Any = run.task
    kind = MLPClassifier if task.classifies else MLPRegressor
    known = map(np.concatenate, zip(task.train, task.validation, strict=True))
    with warnings.catch_warnings(action="ignore"):
        mlp = kind(hidden_layer_sizes=(10,), max_iter=2000, random_state=plan.seed).fit(*known)
    return {
        "NEAT": result.test_score or 0,
        "linear": result.details["linear_baseline"],
        "MLP": mlp.score(*task.test_rows),
        "links": result.links,
        "MLP links": sum(weights.size for weights in mlp.coefs_ + mlp.intercepts_),
        "seconds": seconds,
        "classifies": task.classifies,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("tables", nargs="*", default=list(TABLES))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--method", default=neatcore.DEFAULT_METHOD)
    parser.add_argument("--set", action="append", default=[], type=parse_assignment)
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    fields = {"runs": given.repeats, "folds": given.folds, "seed": given.seed}
    plans = neatcore.Spec.parse(
        {"task": "table", "method": given.method, "settings": dict(given.set), **fields}
    ).plans()
    neatcore.warm_up()

    print("| Table | NEAT | Linear | MLP | Links | MLP links | Slowest fold | Near linear |")
    print("|---" * 8 + "|")
    leads = []
    for name in given.tables:
        content = content_of(name)
        folds = Parallel(given.jobs)(delayed(one_fold)(plan, content) for plan in plans)
        mean = {key: np.mean([fold[key] for fold in folds]) for key in folds[0]}
        near = mean["NEAT"] >= mean["linear"] - (0.02 if mean["classifies"] else 0.03)
        if mean["classifies"]:
            leads.append(mean["NEAT"] - mean["MLP"])
        print(
            f"| {name}{'' if mean['classifies'] else ' (R²)'} | {mean['NEAT']:.3f} "
            f"| {mean['linear']:.3f} | {mean['MLP']:.3f} | {mean['links']:.0f} "
            f"| {mean['MLP links']:.0f} | {max(fold['seconds'] for fold in folds):.1f} s "
            f"| {'yes' if near else 'NO'} |",
            flush=True,
        )
    if leads:
        print(f"\nMean accuracy, NEAT minus MLP: {100 * np.mean(leads):+.2f} points")


if __name__ == "__main__":
    main()
