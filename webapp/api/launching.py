"""The body of a launch: a spec, and the few things that the lab needs besides."""

from typing import Annotated, Any

from ninja import Body
from pydantic import BaseModel, ConfigDict, SkipValidation, ValidationError

import neatcore
from neatcore.problems import explain
from webapp.accounts import access
from webapp.accounts.models import Visibility
from webapp.api.auth import Request
from webapp.datasets.models import Dataset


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


def split_launch(request: Request, body: Any) -> tuple[LabFields, dict[str, Any], Dataset | None]:
    access.require_creator(request.auth)
    try:
        fields = LabFields.model_validate(body)
    except ValidationError as error:
        raise neatcore.SpecError(explain(error, LabFields)) from None
    dataset = None
    if fields.dataset is not None:
        dataset = access.get_readable(Dataset, request.auth, pk=fields.dataset)
    return fields, fields.model_extra or {}, dataset
