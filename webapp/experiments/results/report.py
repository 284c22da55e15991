"""The tables and charts that the experiment page and the compare page share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db.models import Q
from django.http import QueryDict
from django.template.loader import render_to_string

from neatcore.analysis import MEASURES, Comparison, FeatureReport, feature_report
from webapp.charts import experiment_curves, experiment_outcomes
from webapp.charts.figures import SERIES_COLOURS, Figure, series
from webapp.experiments.models import UNFINISHED, Experiment, Generation, Run, Status
from webapp.experiments.results import settings
from webapp.experiments.results.choices import Choices
from webapp.experiments.results.study import Arm, Study

_MOST_UNFINISHED_CURVES = 16
_UNFINISHED_CURVE_POINTS = 50


class Report:
    """Each part is worked out when it is first asked for."""

    most_shown = SERIES_COLOURS

    def __init__(self, experiments: Sequence[Experiment], query: QueryDict) -> None:
        self.study = Study(experiments)
        self.choices = Choices.read(query, self.study)

    @cached_property
    def rows(self) -> list[tuple[Arm, str]]:
        """Each variant, and its colour if it is in the charts."""
        colours = {arm.name: series(index) for index, arm in enumerate(self.choices.shown)}
        return [(arm, colours.get(arm.name, "")) for arm in self.study.arms]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return self.study.compare(self.choices.baseline, self.choices.measure.key)

    @property
    def is_provisional(self) -> bool:
        stopped_short = (*UNFINISHED, Status.CANCELLED)
        return any(e.counts[status] for e in self.study.experiments for status in stopped_short)

    @property
    def budgets_differ(self) -> bool:
        """Whether a run ranks last that stopped well before another solved."""
        runs = self.study.runs
        longest = max((run.evaluations_to_solve or 0 for run in runs), default=0)
        cut_short = any(not run.solved and run.evaluations < 0.9 * longest for run in runs)
        return cut_short and self.choices.measure.key == "evaluations_to_solve"

    @cached_property
    def differing_settings(self) -> settings.SettingsTable:
        return settings.differing_settings(self.study.arms)

    @cached_property
    def shared_settings(self) -> list[tuple[settings.Heading, str]]:
        return settings.shared_settings(self.study.arms)

    @cached_property
    def sweeps(self) -> dict[str, str]:
        """The title of each swept setting."""
        first, *others = self.study.experiments
        keys = [] if others else settings.swept_keys(first.spec)
        return {key: settings.setting_heading(key).text for key in keys}

    @property
    def has_inputs(self) -> bool:
        return any(arm.design.traits.supervised for arm in self.study.arms)

    @cached_property
    def featured(self) -> FeatureReport | None:
        self.study.read([self.choices.featured], "features", "inputs_used")
        return feature_report(self.choices.featured.runs)

    def fragments(self) -> dict[str, str]:
        names = ["summary", "tests", *(["inputs"] if self.has_inputs else [])]
        return {
            name: render_to_string(f"experiments/results/{name}.html", {"report": self})
            for name in names
        }

    def figures(self) -> dict[str, Figure]:
        choices, shown = self.choices, self.choices.shown
        figures = {
            "fitness-curves": self.fitness_curves(),
            "share-solved": experiment_curves.share_solved(shown, choices.log_scale),
            "evaluations": experiment_outcomes.evaluations(shown, choices.log_scale),
            **{
                key: experiment_outcomes.distribution(shown, MEASURES[key])
                for key in ("test_score", "links", "hidden_nodes")
            },
        }
        spec = self.study.experiments[0].spec
        for key, title in self.sweeps.items():
            lines = settings.sweep_lines(spec, self.study.arms, key, SERIES_COLOURS)
            figures[f"sweep-{key}"] = experiment_outcomes.sweep(
                lines, title, choices.measure, self.study.design
            )
        if self.has_inputs:
            figures["inputs"] = experiment_outcomes.inputs(self.featured)
        return figures

    def fitness_curves(self) -> Figure:
        choices = self.choices
        self.study.read(choices.shown, "improvements")
        return experiment_curves.fitness(
            choices.shown, self._unfinished_curves(), choices.single_runs, choices.log_scale
        )

    def _unfinished_curves(self) -> list[list[Any]]:
        """For each variant shown, a few points of the runs that have got furthest."""
        variants = [arm.variant.pk for arm in self.choices.shown]
        runs = Run.objects.filter(variant__in=variants, status__in=UNFINISHED, generations__gt=0)
        furthest = runs.order_by("-evaluations").values_list("pk", "variant", "generations")
        wanted, variant_of = Q(run=None), {}
        for pk, variant, last in furthest[:_MOST_UNFINISHED_CURVES]:
            step = last // _UNFINISHED_CURVE_POINTS + 1
            wanted |= Q(run=pk, generation__in=[*range(1, last, step), last])
            variant_of[pk] = variant
        curves: dict[int, list[Any]] = {pk: [] for pk in variant_of}
        points = Generation.objects.filter(wanted).values_list("run", "evaluations", "best_so_far")
        for pk, *point in points if curves else []:
            curves[pk].append(point)
        return [[curves[pk] for pk in curves if variant_of[pk] == each] for each in variants]
