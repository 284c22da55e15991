"""Launching an experiment, and asking first what it would cost."""

from typing import Annotated, Any

from ninja import Body, Field, Router, Schema, Status
from pydantic import BaseModel, ConfigDict, SkipValidation, ValidationError

import neatcore
from neatcore.problems import explain
from webapp.accounts import access
from webapp.accounts.models import Visibility
from webapp.api.auth import Request
from webapp.api.experiments import ExperimentDetail, detail
from webapp.datasets.models import Dataset
from webapp.experiments import services

router = Router(tags=["Experiments"])


class LabFields(BaseModel):
    """What a launch says besides its spec."""

    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True)

    dataset: int | None = None
    """The id of an uploaded table, with the task `table`."""
    visibility: Visibility | None = None
    """By default that of its table, or else `lab`."""
    launch_key: str = ""
    """Any text of yours. Sending it again returns the first experiment and launches nothing."""


class Launch(LabFields, neatcore.Spec):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"task": "xor", "method": "neat", "runs": 5, "seed": 1}]}
    )


# Only described here: the launch service checks a spec, and reports all its faults at once.
LaunchBody = Annotated[SkipValidation[Launch], Body(...)]


class Estimate(Schema):
    runs: int
    seconds: float = Field(description="Rough, on one core, if every run uses its whole budget.")
    memory: float = Field(description="Bytes for the largest run, roughly.")


@router.post("/experiments", response={201: ExperimentDetail})
def launch(request: Request, body: LaunchBody) -> Status:
    """Queue the runs of a spec. Poll the experiment until `is_active` is false."""
    fields, spec, dataset = _split(request, body)
    experiment = services.launch(
        request.auth,
        spec,
        dataset=dataset,
        visibility=fields.visibility or "",
        launch_key=fields.launch_key,
    )
    return Status(201, detail(request, experiment.pk))


@router.post("/estimate", response=Estimate)
def estimate(request: Request, body: LaunchBody) -> Any:
    """Check a launch and say what it would cost, without launching."""
    _, spec, dataset = _split(request, body)
    return neatcore.estimate(services.check_spec(request.auth, spec, dataset))


def _split(request: Request, body: Any) -> tuple[LabFields, dict[str, Any], Dataset | None]:
    access.require_creator(request.auth)
    try:
        fields = LabFields.model_validate(body)
    except ValidationError as error:
        raise neatcore.SpecError(explain(error, LabFields)) from None
    dataset = None
    if fields.dataset is not None:
        dataset = access.get_readable(Dataset, request.auth, pk=fields.dataset)
    return fields, fields.model_extra or {}, dataset
