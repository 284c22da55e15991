"""What the reader has asked to see. It lives in the query string, so a link keeps it."""

from dataclasses import dataclass
from typing import Self

from django.http import QueryDict

from neatcore.analysis import MEASURES, Measure
from webapp.charts.figures import SERIES_COLOURS
from webapp.experiments.results.study import Arm, Study


@dataclass(frozen=True)
class Choices:
    measures: list[Measure]
    """Those on offer."""
    measure: Measure
    baseline: Arm
    shown: list[Arm]
    """The variants in the charts: no more than there are colours."""
    featured: Arm
    """The variant whose inputs are listed."""
    single_runs: bool
    log_scale: bool

    @classmethod
    def read(cls, query: QueryDict, study: Study) -> Self:
        """Whatever is missing or unknown takes its default, so that an old link still opens."""
        absent = {"test_score": not study.is_scored, "evaluations_to_solve": not study.is_solvable}
        measures = {key: measure for key, measure in MEASURES.items() if not absent.get(key)}
        arms = {str(arm.variant.pk): arm for arm in study.arms}
        wanted = set(query.getlist("show"))
        shown = [arm for pk, arm in arms.items() if pk in wanted] or study.arms
        return cls(
            measures=list(measures.values()),
            measure=measures.get(query.get("measure", ""), MEASURES[study.main_measure]),
            baseline=arms.get(query.get("baseline", ""), study.arms[0]),
            shown=shown[:SERIES_COLOURS],
            featured=arms.get(query.get("inputs", ""), shown[0]),
            single_runs="single" in query,
            log_scale="log" in query,
        )
