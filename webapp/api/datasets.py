"""Uploaded tables."""

from io import BytesIO
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from ninja import Field, File, Form, Router, Status, UploadedFile
from pydantic import Json, JsonValue

from neatcore import tables
from webapp.accounts import access, sharing
from webapp.accounts.models import Visibility
from webapp.api.auth import Request
from webapp.api.owned import OwnedThing, add_link_calls
from webapp.api.schemas import FILE, Input, paged
from webapp.datasets import models, services

router = Router(tags=["Tables"])


class Dataset(OwnedThing):
    filename: str
    size: int = Field(description="Bytes.")
    sha256: str


class DatasetDetail(Dataset):
    options: dict[str, Any] = Field(description="The corrections to how it is read and used.")
    preview: dict[str, Any] = Field(
        description="Its `rows`, `columns` and `target`, and the `problems` that need correcting."
    )


class Upload(Input):
    name: str = ""
    """By default, the file's."""
    visibility: Visibility = Visibility.PRIVATE
    options: Json[dict[str, JsonValue]] | None = None
    """Options of the task `table` as JSON, such as `{"target": "species"}`."""


class DatasetChange(Input):
    visibility: Visibility = Visibility.PRIVATE
    options: dict[str, JsonValue] = {}
    """Replaces the present corrections. Experiments already launched keep their own."""


def content_of(file: UploadedFile) -> bytes:
    tables.check_size(file.size or 0)
    return file.read()


def _listed() -> QuerySet[models.Dataset]:
    return models.Dataset.objects.filter(retired=False).select_related("owner")


@router.post("/datasets", response={201: DatasetDetail})
def upload_dataset(request: Request, file: File[UploadedFile], fields: Form[Upload]) -> Status:
    """A CSV, TSV or XLSX file. Launch on it with `{"task": "table", "dataset": ID}`."""
    owner = access.require_creator(request.auth)
    return Status(201, services.upload(owner, file.name or "", content_of(file), **dict(fields)))


@router.get("/datasets", response=list[Dataset])
@paged
def list_datasets(request: Request) -> Any:
    return access.readable(_listed(), request.auth).defer("preview")


@router.get("/datasets/{int:pk}", response=DatasetDetail)
def get_dataset(request: Request, pk: int) -> models.Dataset:
    return access.get_readable(_listed(), request.auth, pk=pk)


@router.patch("/datasets/{int:pk}", response=DatasetDetail)
def change_dataset(request: Request, pk: int, body: DatasetChange) -> models.Dataset:
    """Only the fields that you send change."""
    dataset = access.get_changeable(_listed(), request.auth, pk=pk)
    if "options" in body.given():
        services.correct(dataset, body.options)
    if "visibility" in body.given():
        sharing.set_visibility(dataset, body.visibility)
    return dataset


@router.delete("/datasets/{int:pk}", response={204: None})
def delete_dataset(request: Request, pk: int) -> Status:
    """Experiments that use it keep working."""
    services.delete(access.get_changeable(_listed(), request.auth, pk=pk))
    return Status(204, None)


@router.get("/datasets/{int:pk}/file", openapi_extra=FILE)
def download_dataset(request: Request, pk: int) -> FileResponse:
    """The file as it was uploaded."""
    dataset = access.get_readable(_listed(), request.auth, pk=pk)
    return FileResponse(BytesIO(dataset.read()), as_attachment=True, filename=dataset.filename)


add_link_calls(router, _listed())
