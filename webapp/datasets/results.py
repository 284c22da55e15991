"""What one or more finished runs on a table add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import QuerySet

from webapp.charts.figures import MUTED, Figure, figure, series
from webapp.experiments.models import Run, Status

MOST_RUNS = 50
MOST_COLUMNS = 25
MOST_CLASSES = 30
NOTICEABLE = 0.01  # a fall in accuracy or R²
CLEAR = 0.02


def finished_runs(variant: int) -> QuerySet[Run]:
    runs = Run.objects.filter(variant=variant, status=Status.FINISHED)
    return runs.only("seed", "fold", "fitness", "test_score", "inputs_used", "details")[:MOST_RUNS]


def _falls(runs: Sequence[Run], column: str) -> np.ndarray:
    return np.array([run.details.get("importance", {}).get(column, 0) for run in runs])


@dataclass(frozen=True)
class Results:
    runs: Sequence[Run]
    peers: Sequence[Run]
    """The runs across which the choice of columns is compared."""

    @property
    def details(self) -> dict[str, Any]:
        return self.runs[0].details

    @property
    def classifies(self) -> bool:
        return self.details["metric"] == "accuracy"

    @property
    def scores(self) -> dict[str, float | None]:
        names = ("linear_baseline", "trivial_baseline", "mean_absolute_error")
        found = {name: [run.details.get(name) for run in self.runs] for name in names}
        found["champion"] = [run.test_score for run in self.runs]
        known = {name: [v for v in values if v is not None] for name, values in found.items()}
        return {name: fmean(values) if values else None for name, values in known.items()}

    @property
    def columns(self) -> list[dict[str, Any]]:
        """The columns that the champions use, most important first."""
        falls = {
            name: float(_falls(self.runs, name).mean())
            for name in dict.fromkeys(name for run in self.runs for name in run.inputs_used)
        }
        most = max(falls.values(), default=0)
        return [
            {
                "name": name,
                "fall": fall,
                "bar": max(fall, 0) / (most or 1),
                "runs": int((_falls(self.peers, name) >= NOTICEABLE).sum()),
            }
            for name, fall in sorted(falls.items(), key=lambda item: -item[1])[:MOST_COLUMNS]
        ]

    @property
    def trusted_columns(self) -> list[str]:
        """Those that matter in most runs, and by more than a lucky row or two."""
        peers = len(self.peers)
        return [
            column["name"]
            for column in self.columns
            if column["runs"] > peers / 2 > 0.5  # One run is too few to tell.
            and (column["runs"] == peers or _falls(self.peers, column["name"]).mean() >= CLEAR)
        ]

    @property
    def more_columns(self) -> int:
        return max(0, len({name for run in self.runs for name in run.inputs_used}) - MOST_COLUMNS)

    @property
    def confusion(self) -> list[dict[str, Any]]:
        """A row for each of the commonest true classes, summed over the runs."""
        matrices = [run.details["confusion"] for run in self.runs if "confusion" in run.details]
        if not matrices:
            return []
        counts = np.sum([matrix["counts"] for matrix in matrices], axis=0)
        totals = counts.sum(axis=1)
        shown = np.sort(np.argsort(-totals, kind="stable")[:MOST_CLASSES])
        return [
            {
                "label": matrices[0]["labels"][true],
                "cells": [
                    {
                        "count": counts[true, said],
                        "right": true == said,
                        "share": counts[true, said] / max(totals[true], 1),
                    }
                    for said in shown
                ],
            }
            for true in shown
        ]

    def residuals(self) -> Figure:
        points = [run.details["residuals"] for run in self.runs if "residuals" in run.details][:10]
        trace = {
            "x": [value for part in points for value in part["predicted"]],
            "y": [value for part in points for value in part["residual"]],
            "name": "Held-out row",
            "mode": "markers",
            "marker": {"color": series(0), "size": 6, "opacity": 0.6},
        }
        return figure(
            [trace] if points else [],
            x=f"Predicted {self.details['target']}",
            y="True minus predicted",
            yaxis={"zeroline": True, "zerolinecolor": MUTED},
            hovermode="closest",
            showlegend=False,
        )
