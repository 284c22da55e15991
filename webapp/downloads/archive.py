"""One ZIP with all that an experiment found, and all that is needed to run it again."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from types import SimpleNamespace
from typing import Any

from django.utils.text import slugify

from neatcore.exports.json import to_json
from neatcore.reporting.files import result_files
from neatcore.reporting.tables import HISTORY_TABLES, run_folder
from neatcore.spec_file import resolved_toml
from webapp.accounts import access
from webapp.datasets.models import Dataset
from webapp.downloads.report import report_html
from webapp.downloads.results import StoredResults
from webapp.experiments.models import Checkpoint

Member = tuple[str, Iterable[str | bytes]]

_ORIGIN = "origin.checkpoint"
_PIECE_BYTES = 2**20


def archive(results: StoredResults, person: access.Person) -> Iterator[bytes]:
    """The user's table is in it only if `person` may read that table."""
    tables = access.readable(Dataset, person).filter(experiments=results.experiment, retired=False)
    return _zip(_members(results, tables.first()))


def _spec_toml(results: StoredResults, origin: str) -> str:
    experiment = results.experiment
    task = _table_path(experiment.dataset) if experiment.dataset else experiment.task
    return resolved_toml(results.spec.model_copy(update={"task": task}), results.variants, origin)


def _members(results: StoredResults, table: Dataset | None) -> Iterator[Member]:
    experiment = results.experiment
    origin = Checkpoint.objects.filter(run__experiment=experiment, is_origin=True).first()
    yield "spec.toml", [_spec_toml(results, _ORIGIN if origin else "")]
    if origin:
        yield _ORIGIN, [origin.load()]
    yield "report.html", [report_html(results)]
    for name, content in result_files(results.spec, results.findings, results).items():
        yield name, content()
    for name in HISTORY_TABLES:
        yield f"{name}.csv", results.history_csv(name)
    for index, champion in results.champions():
        yield f"{run_folder(index)}/champion.json", [to_json(champion)]
    if table:
        yield _table_path(table), _pieces(table.read())


def _table_path(table: Dataset) -> str:
    """The name that it was uploaded under could lead out of the folder, or suit no file system."""
    name = PurePosixPath(table.filename)
    return f"data/{slugify(name.stem)[:80] or 'table'}.{slugify(name.suffix)[:10] or 'csv'}"


def _pieces(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))


def _zip(members: Iterable[Member]) -> Iterator[bytes]:
    """Given a file that cannot seek, `zipfile` writes strictly forward, so it can be streamed."""
    written = bytearray()

    def write(data: bytes) -> int:
        written.extend(data)
        return len(data)

    sink: Any = SimpleNamespace(write=write, flush=lambda: None)
    with zipfile.ZipFile(sink, "w") as bundle:
        for name, pieces in members:
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            # The size is not known ahead, and only a history can pass the old limit of 2 GB.
            large = name.removesuffix(".csv") in HISTORY_TABLES
            with bundle.open(entry, "w", force_zip64=large) as file:
                for piece in pieces:
                    file.write(piece.encode() if isinstance(piece, str) else piece)
                    if written:
                        yield bytes(written)
                        written.clear()
    yield bytes(written)
