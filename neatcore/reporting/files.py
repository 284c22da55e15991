"""The files that a results folder and the lab's archive have in common."""

import json
import platform
from collections.abc import Callable, Iterable
from importlib.metadata import version

from neatcore.outcome import Outcome
from neatcore.reporting.findings import Findings
from neatcore.reporting.spreadsheet import csv_chunks
from neatcore.reporting.tables import features_rows, runs_rows
from neatcore.spec import Spec
from neatcore.version import __version__

Content = Callable[[], Iterable[str]]
"""A file's text in pieces, made only when it is called."""

_LIBRARIES = ("numpy", "numba", "scipy", "scikit-learn")


def result_files(
    spec: Spec, findings: Findings, outcomes: Iterable[Outcome], empty_too: bool = False
) -> dict[str, Content]:
    """By file name. `outcomes` is read again for each table of runs."""

    def latex() -> list[str]:
        from neatcore.reporting.latex import summary_latex

        return [summary_latex(findings, spec.name or spec.task)]

    files: dict[str, Content] = {
        "runs.csv": lambda: csv_chunks(runs_rows(findings.variants, outcomes, findings.details)),
        "summary.csv": lambda: csv_chunks(findings.summary_rows()),
        "summary.tex": latex,
        "manifest.json": lambda: [_manifest(spec, findings)],
    }
    if empty_too or len(findings.variants) > 1:
        files["comparisons.csv"] = lambda: csv_chunks(findings.comparison_rows())
    if empty_too or findings.has_features:
        files["features.csv"] = lambda: csv_chunks(features_rows(outcomes))
    return files


def _manifest(spec: Spec, findings: Findings) -> str:
    versions = {"neatlab": __version__, "python": platform.python_version()}
    manifest = {
        "format": "neatlab-results",
        "version": 1,
        "name": spec.name,
        "task": spec.task,
        "seeds": list(range(spec.seed, spec.seed + spec.runs)),
        "folds": spec.folds,
        "data_sha256": findings.variants[0].options.get("sha256") or None,
        "versions": versions | {name: version(name) for name in _LIBRARIES},
    }
    return json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
