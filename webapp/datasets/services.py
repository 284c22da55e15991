"""Every write to a table. Pages and the API call these after applying the access rule.

A file that cannot be read raises `TableError`, options that are wrong raise `SpecError` (both are
ValueErrors), and a limit raises Django's `ValidationError`.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.db import transaction

import neatcore
from neatcore import tables
from webapp.accounts.access import require_creator
from webapp.accounts.limits import check_limits
from webapp.accounts.models import User, Visibility
from webapp.datasets.models import Dataset, DatasetFile
from webapp.datasets.preview import describe


def upload(
    owner: User,
    filename: str,
    content: bytes,
    name: str = "",
    visibility: str = Visibility.PRIVATE,
    options: Mapping[str, Any] | None = None,
) -> Dataset:
    """A table whose columns need correcting is stored too: its preview lists the problems."""
    filename = "".join(filter(str.isprintable, PurePath(filename).name))[-255:] or "table.csv"
    dataset = Dataset(
        owner=require_creator(owner),
        visibility=visibility,
        name=name.strip() or PurePath(filename).stem[:200],
        filename=filename,
        sha256=tables.data_hash(content),
        size=len(content),
    )
    dataset.full_clean(exclude=["options", "preview"])
    dataset.options, dataset.preview = _read(content, options or {})
    with transaction.atomic():
        check_limits(owner, new_bytes=len(content))
        dataset.save()
        DatasetFile.objects.create(dataset=dataset, content=content)
    return dataset


def correct(dataset: Dataset, options: Mapping[str, Any], *, save: bool = True) -> None:
    """Read the file again with these options in place of the present ones."""
    if _changed(options) != dataset.options:
        dataset.options, dataset.preview = _read(dataset.read(), options)
        if save:
            dataset.save(update_fields=["options", "preview"])


def _changed(options: Mapping[str, Any]) -> dict[str, Any]:
    return tables.TableOptions.parse(options).model_dump(exclude_defaults=True, exclude={"sha256"})


def _read(content: bytes, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    return _changed(options), describe(tables.select(content, tables.TableOptions.parse(options)))


def launch_options(dataset: Dataset) -> dict[str, Any]:
    """Every option spelt out, so that a later correction changes no experiment and no clone."""
    return tables.TableOptions(**dataset.options, sha256=dataset.sha256).model_dump()


def estimate(spec: neatcore.Spec, dataset: Dataset | None) -> neatcore.Estimate:
    """What a launch would cost, allowing for the size of its table."""
    if dataset is None:
        return neatcore.estimate(spec)
    return neatcore.estimate(spec, dataset.preview["labelled"], dataset.preview["inputs"])


def check_learnable(dataset: Dataset, spec: neatcore.Spec) -> None:
    """Raise `SpecError` now for what would otherwise fail every run."""
    from neatcore.tasks.table import inspect

    previewed = all(variant.options == launch_options(dataset) for variant in spec.resolve())
    preview = dataset.preview
    if previewed and not preview["problems"] and (spec.folds or 1) <= preview["labelled"]:
        return
    try:
        inspect(spec, dataset.read())
    except tables.TableError as error:
        raise neatcore.SpecError([neatcore.Problem(("dataset",), str(error))]) from None


@transaction.atomic
def delete(dataset: Dataset) -> None:
    """Experiments that use the table keep working: its bytes go with the last of them."""
    Dataset.objects.filter(pk=dataset.pk).update(retired=True, share_key="")
    purge(dataset.pk)


def purge(pk: int) -> None:
    Dataset.objects.filter(pk=pk, retired=True, experiments=None).delete()
