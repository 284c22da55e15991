"""The files that the pages offer, under the same names."""

from enum import StrEnum

from django.http import StreamingHttpResponse
from ninja import Router

from neatcore.exports import FORMATS
from webapp.accounts import access
from webapp.api.auth import Request
from webapp.api.runs import readable_run
from webapp.api.schemas import FILE
from webapp.downloads import files
from webapp.experiments.models import Experiment

router = Router(tags=["Downloads"])

CHAMPION_FILES = {f"champion.{item.suffix}": name for name, item in FORMATS.items()}
ExperimentFile = StrEnum("ExperimentFile", files.EXPERIMENT_FILES)  # type: ignore[misc]
RunFile = StrEnum("RunFile", [*files.HISTORY_FILES, *CHAMPION_FILES])  # type: ignore[misc]


@router.get("/experiments/{int:pk}/files/{file}", openapi_extra=FILE)
def download_experiment(
    request: Request,
    pk: int,
    file: ExperimentFile,
    baseline: str | None = None,
    measure: str | None = None,
) -> StreamingHttpResponse:
    """Tidy tables, a report that opens offline, or an archive that runs again."""
    experiment = access.get_readable(Experiment, request.auth, pk=pk)
    return files.experiment_file(experiment, file.value, request.auth, baseline, measure)


@router.get("/runs/{int:pk}/files/{file}", openapi_extra=FILE)
def download_run(
    request: Request, pk: int, file: RunFile, generation: int | None = None
) -> StreamingHttpResponse:
    """The run's history, or its champion: the latest, or the one that held in `generation`."""
    run = readable_run(request, pk)
    if file.value in CHAMPION_FILES:
        return files.champion_file(run, CHAMPION_FILES[file.value], generation)
    return files.run_history(run, file.value)
