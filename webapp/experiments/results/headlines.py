"""Each experiment's result in a few words, for lists."""

from collections.abc import Sequence

from django.db.models import Avg

from neatcore.analysis.wording import MISSING, format_number
from webapp.experiments.models import Experiment, Run, Status


def headlines(experiments: Sequence[Experiment]) -> list[tuple[Experiment, str]]:
    """For experiments fetched `with_counts()`. Many tasks, tables among them, are never solved."""
    unsolved = [experiment for experiment in experiments if not experiment.solved_count]
    finished = Run.objects.filter(experiment__in=unsolved, status=Status.FINISHED).order_by()
    means = finished.values_list("experiment").annotate(Avg("test_score"), Avg("fitness"))
    found = {pk: (test_score, fitness) for pk, test_score, fitness in means}
    return [(each, _headline(each, *found.get(each.pk, (None, None)))) for each in experiments]


def _headline(experiment: Experiment, test_score: float | None, fitness: float | None) -> str:
    if experiment.solved_count:
        return f"{experiment.solved_count:,} of {experiment.counts[Status.FINISHED]:,} solved"
    if test_score is not None:
        return f"Test score {format_number(test_score)}"
    return MISSING if fitness is None else f"Fitness {format_number(fitness)}"
