"""The results of learning a table, for the run and experiment pages: `{% load tables %}`."""

from typing import Any

from django import template
from django.urls import reverse

from webapp.datasets.forms import FileForm
from webapp.datasets.results import Results, finished_runs
from webapp.experiments.models import Experiment, Run, Status

register = template.Library()


@register.inclusion_tag("datasets/results.html", takes_context=True)
def run_results(context: template.RequestContext, run: Run) -> dict[str, Any]:
    if run.status != Status.FINISHED or not run.experiment.dataset_id:
        return {}
    results = Results([run], list(finished_runs(run.variant_id)))
    return _panel(context, results, run, reverse("run-residuals", args=[run.pk]))


@register.inclusion_tag("datasets/results.html", takes_context=True)
def experiment_results(context: template.RequestContext, experiment: Experiment) -> dict[str, Any]:
    """Of the first variant, which is the baseline of a comparison."""
    variants = list(experiment.variants.all()[:2]) if experiment.dataset_id else []
    if not (variants and (runs := list(finished_runs(variants[0].pk)))):
        return {}
    # The middle one by training fitness: choosing by test score would spend the test rows.
    typical = sorted(runs, key=lambda run: run.fitness or 0)[len(runs) // 2]
    residuals = reverse("run-residuals", args=[runs[0].pk]) + f"?pooled={len(runs)}"
    panel = _panel(context, Results(runs, runs), typical, residuals)
    return panel | {"pooled": True, "variant": variants[0] if variants[1:] else None}


def _panel(
    context: template.RequestContext, results: Results, run: Run, residuals_url: str
) -> dict[str, Any]:
    return {
        "results": results,
        "scores": results.scores,
        "run": run,
        "residuals_url": residuals_url,
        "form": FileForm(prefix="predict"),
        "user": context.request.user,
    }
