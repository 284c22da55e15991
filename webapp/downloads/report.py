"""The experiment page's tables and charts as one HTML file that needs no server or network."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.http import QueryDict
from django.template.loader import render_to_string

from neatcore import __version__
from neatcore.exports.svg import to_svg
from webapp.charts.bundle import script
from webapp.charts.feed import to_json
from webapp.downloads.results import StoredResults, latest_champions
from webapp.experiments.models import Run
from webapp.experiments.results.report import Report

_STYLES = ("tokens", "base", "components", "forms", "results", "offline-report")
_SCRIPTS = ("plot", "charts", "offline-report")


def report_html(results: StoredResults) -> str:
    experiment = results.experiment
    choices = QueryDict(mutable=True)
    choices["measure"] = results.measure or ""
    if baseline := experiment.variants.filter(name=results.baseline or "").first():
        choices["baseline"] = str(baseline.pk)
    report = Report([experiment], choices)
    modules = "".join(_static(f"js/{name}.js") for name in _SCRIPTS)
    context = {
        "experiment": experiment,
        "spec": results.spec,
        "sha256": results.variants[0].options.get("sha256"),
        "version": __version__,
        "report": report,
        "champions": list(_best_champions(report)),
        "figures": json.loads(to_json(report.figures())),
        "style": "".join(_static(f"css/{name}.css") for name in _STYLES),
        "plotly": script(),
        # Joined into one module, since a page opened from a file may not import others.
        "script": re.sub(r"^import .*\n", "", modules, flags=re.MULTILINE),
    }
    return render_to_string("downloads/report.html", context)


def _best_champions(report: Report) -> Iterator[dict[str, Any]]:
    """For each variant in the charts, that of its fittest run, and a solved one if there is any."""
    best = {}
    for arm in report.choices.shown:
        sign = -1 if arm.design.traits.minimise else 1
        if runs := [run for run in arm.runs if run.fitness is not None]:
            fittest: Any = max(runs, key=lambda run: (run.solved, sign * (run.fitness or 0)))
            best[fittest.id] = arm.name, fittest
    champions = dict(latest_champions(Run.objects.filter(pk__in=best)))
    for pk, (name, run) in best.items():
        if pk in champions:
            yield {"variant": name, "run": run, "svg": to_svg(champions[pk], standalone=False)}


def _static(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")
