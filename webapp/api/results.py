"""What runs add up to: summaries, tests, selected inputs and the papers' figures."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from ninja import Field, Query, Router, Schema, Status

from neatcore.analysis import MEASURES, Comparison, FeatureReport, Summary, feature_report
from neatcore.analysis import reproductions as papers
from neatcore.analysis.reproductions.rank_sums import Family, Finding
from neatcore.problems import unknown
from webapp.accounts import access
from webapp.api.auth import Request
from webapp.api.experiments import ExperimentDetail, detail
from webapp.api.schemas import Input, paged
from webapp.experiments import services
from webapp.experiments.models import Experiment
from webapp.experiments.results.study import Study
from webapp.experiments.views.compare import MOST_EXPERIMENTS

router = Router(tags=["Results"])


class Question(Schema):
    baseline: str = Field("", description="A variant's name. By default, the first.")
    measure: str = Field("", description=f"One of {', '.join(MEASURES)}. By default, the main one.")


class ReproductionBody(Input):
    runs: int | None = None
    """How many seeds to run."""
    launch_key: str = ""


FULL_SIZE = ReproductionBody()


class VariantSummary(Schema):
    name: str
    summary: Summary


class Statistics(Schema):
    variants: list[VariantSummary]
    comparisons: list[Comparison] = Field(
        description="Each other variant against the baseline. Empty if the problems differ."
    )


class VariantFeatures(Schema):
    name: str
    features: FeatureReport | None


class Reproduction(Schema):
    name: str
    title: str
    source: str
    summary: str


class PublishedBesideOurs(Schema):
    figures: list[papers.Row]
    other_methods: list[papers.Row] = Field(description="Published figures, not run by the lab.")
    findings: list[Finding] = Field(description="Empty until the last run has ended.")
    tests: list[Family] = Field(description="Empty until the last run has ended.")


def _study(request: Request, *pks: int) -> Study:
    return Study([access.get_readable(Experiment, request.auth, pk=pk) for pk in pks])


def _statistics(study: Study, question: Question) -> dict[str, Any]:
    arms = {arm.name: arm for arm in study.arms}
    baseline, measure = question.baseline or study.arms[0].name, question.measure
    if baseline not in arms:
        raise ValidationError({"baseline": unknown("variant", baseline, arms)})
    if measure and measure not in MEASURES:
        raise ValidationError({"measure": unknown("measure", measure, MEASURES)})
    comparisons = study.compare(arms[baseline], measure or study.main_measure)
    return {"variants": study.arms, "comparisons": comparisons}


@router.get("/experiments/{int:pk}/statistics", response=Statistics)
def get_statistics(request: Request, pk: int, question: Query[Question]) -> Any:
    """Of the runs that have finished. Unsolved runs stay in; crashed runs are counted apart."""
    return _statistics(_study(request, pk), question)


@router.get("/compare", response=Statistics)
def compare(
    request: Request,
    experiment: Annotated[list[int], Query(min_length=2, max_length=MOST_EXPERIMENTS)],
    question: Query[Question],
) -> Any:
    """The statistics of several experiments side by side: `?experiment=3&experiment=5`."""
    return _statistics(_study(request, *dict.fromkeys(experiment)), question)


@router.get("/experiments/{int:pk}/features", response=list[VariantFeatures])
@paged
def list_features(request: Request, pk: int) -> Any:
    """For each variant on a table, the inputs that its runs selected and how stable that is."""
    study = _study(request, pk)
    study.read(study.arms, "features", "inputs_used")
    return [{"name": arm.name, "features": feature_report(arm.runs)} for arm in study.arms]


@router.get("/reproductions", response=list[Reproduction])
@paged
def list_reproductions(request: Request) -> Any:
    """The papers' experiments that the lab can run again."""
    return [vars(paper) | {"name": name} for name, paper in papers.REPRODUCTIONS.items()]


@router.post("/reproductions/{slug:name}", response={201: ExperimentDetail})
def reproduce(request: Request, name: str, body: ReproductionBody = FULL_SIZE) -> Status:
    """Launch one, at the paper's size unless given fewer `runs`."""
    owner = access.require_creator(request.auth)
    launched = services.reproduce(owner, name, body.runs, body.launch_key)
    return Status(201, detail(request, launched.pk))


@router.get("/experiments/{int:pk}/reproduction", response=PublishedBesideOurs)
def get_reproduction(request: Request, pk: int) -> Any:
    """The published figures beside ours, for an experiment launched as a reproduction."""
    study = _study(request, pk)
    (experiment,) = study.experiments
    if not (paper := papers.REPRODUCTIONS.get(experiment.reproduction)):
        raise ValidationError("This experiment was not launched as a reproduction.")
    study.read(study.arms, "features" if paper.axis else "details")
    ended = not experiment.is_active
    return {
        "figures": papers.published_beside_ours(paper, study.arms),
        "other_methods": papers.other_methods(paper),
        "findings": papers.check_claims(paper, study.arms) if ended else [],
        "tests": papers.rank_sum_tests(paper, study.arms) if ended else [],
    }
