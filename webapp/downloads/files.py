"""Each download as a response. Callers get the experiment or the run through the access rule."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from django.core.exceptions import BadRequest
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from neatcore.exports import FORMATS
from webapp.accounts.access import Person
from webapp.experiments.models import Experiment, Run

HISTORY_FILES = ("generations.csv", "species.csv")
EXPERIMENT_FILES = (
    "archive.zip",
    "report.html",
    "summary.csv",
    "summary.tex",
    "comparisons.csv",
    "runs.csv",
    *HISTORY_FILES,
    "features.csv",
)

_MEDIA_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".tex": "text/x-tex; charset=utf-8",
    ".zip": "application/zip",
}


def experiment_file(
    experiment: Experiment,
    name: str,
    person: Person,
    baseline: str | None = None,
    measure: str | None = None,
) -> StreamingHttpResponse:
    """One of `EXPERIMENT_FILES`. Its tests compare `measure` against the `baseline` variant."""
    # The statistics take a while to import, and the lab starts faster without them.
    from neatcore.analysis import MEASURES
    from neatcore.reporting.files import result_files
    from webapp.downloads.archive import archive
    from webapp.downloads.report import report_html
    from webapp.downloads.results import StoredResults

    results = StoredResults(experiment, baseline, measure)
    if baseline and baseline not in [variant.name for variant in results.variants]:
        raise BadRequest("The baseline must be the name of one of the experiment's variants.")
    if measure and measure not in MEASURES:
        raise BadRequest(f"The measure must be one of {', '.join(MEASURES)}.")
    content: Iterable[str | bytes]
    if name == "archive.zip":
        content = archive(results, person)
    elif name == "report.html":
        content = [report_html(results)]
    elif name in HISTORY_FILES:
        content = results.history_csv(name.removesuffix(".csv"))
    else:
        content = result_files(results.spec, results.findings, results, empty_too=True)[name]()
    return _attachment(content, f"{_stem(experiment)}-{name}")


def run_history(run: Run, name: str) -> StreamingHttpResponse:
    """One of `HISTORY_FILES`."""
    from webapp.downloads.results import StoredResults

    content = StoredResults(run.experiment).history_csv(name.removesuffix(".csv"), run)
    return _attachment(content, f"{_stem(run.experiment)}-run-{run.pk}-{name}")


def champion_file(run: Run, name: str, generation: int | None = None) -> StreamingHttpResponse:
    """The run's champion in one of `FORMATS`: the latest, or the one that held in `generation`."""
    chosen = FORMATS[name]
    stored = run.champion_in(generation)
    if stored is None:
        raise Http404("This run has no champion yet.")
    if not chosen.available:
        raise Http404(
            f"This lab cannot write {chosen.title}: its `{chosen.extra}` extra is missing."
        )
    # With underscores alone, a Python export can be imported under the name that it comes with.
    stem = f"champion_{run.pk}" + ("" if generation is None else f"_generation_{stored.generation}")
    return _attachment([chosen.render(stored.load())], f"{stem}.{chosen.suffix}", chosen.media_type)


def _stem(experiment: Experiment) -> str:
    return f"{slugify(experiment.name)[:60] or 'experiment'}-{experiment.pk}"


def _attachment(
    content: Iterable[str | bytes], filename: str, media_type: str = ""
) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        content,
        content_type=media_type or _MEDIA_TYPES[PurePosixPath(filename).suffix],
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )
