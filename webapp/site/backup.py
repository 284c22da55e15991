"""Backing up an embedded lab, and restoring that backup into SQLite or PostgreSQL."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader

from webapp.accounts.models import User
from webapp.experiments.bulk import insert_rows
from webapp.experiments.models import Experiment
from webapp.site import schema
from webapp.workers.models import Worker

SOURCE = "backup"


def back_up(file: Path) -> None:
    if connection.vendor != "sqlite":
        raise ValueError("This lab is on PostgreSQL. Back it up with pg_dump.")
    if not Path(connection.settings_dict["NAME"]).exists():
        raise ValueError(f"There is no lab in {settings.DATA_DIR}.")
    schema.copy_sqlite(file)


def restore_from(file: Path, *, replace: bool) -> int:
    """All or nothing. Returns the number of experiments."""
    with _opened(file):
        schema.migrate()
        if Worker.objects.live().exists():
            raise ValueError("Workers are running. Stop the lab and its workers first.")
        if User.objects.exists() and not replace:
            raise ValueError("This lab is not empty. Add --replace to discard what it holds.")
        ours = [model for model in apps.get_models() if model.__module__.startswith("webapp.")]
        tables = [model._meta.db_table for model in ours]
        with transaction.atomic(), connection.cursor() as cursor:
            # Sessions name people by number, and those numbers are about to be other people's.
            emptied = [*tables, "django_session"]
            for statement in connection.ops.sql_flush(no_style(), emptied, allow_cascade=True):
                cursor.execute(statement)
            for model in ours:
                if model is not Worker:
                    _copy(model)
            for statement in connection.ops.sequence_reset_sql(no_style(), ours):
                cursor.execute(statement)
    return Experiment.objects.count()


@contextmanager
def _opened(file: Path) -> Iterator[None]:
    """Make a copy of the backup, upgraded to this version, the database called SOURCE."""
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        copy = {**settings.SQLITE, "NAME": shutil.copyfile(file, Path(folder, "copy.sqlite3"))}
        connections.settings[SOURCE] = connections.configure_settings({"default": copy})["default"]
        try:
            _check_is_backup(file)
            call_command("migrate", database=SOURCE, verbosity=0, skip_checks=True)
            yield
        finally:
            connections[SOURCE].close()


def _check_is_backup(file: Path) -> None:
    try:
        loader = MigrationLoader(connections[SOURCE])
    except DatabaseError as error:
        raise ValueError(f"{file} is not a backup of a lab: {error}.") from None
    if not any(app == "experiments" for app, _ in loader.applied_migrations):
        raise ValueError(f"{file} is not a backup of a lab.")
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise ValueError(f"{file} comes from a newer version of NEAT Lab. Upgrade first.")


def _copy(model: type[models.Model]) -> None:
    fields = model._meta.concrete_fields
    names = [field.attname for field in fields]
    source = model._base_manager.using(SOURCE).order_by().values_list(*names)
    # A row of these may be a hundred megabytes.
    bulky = model._meta.model_name in ("datasetfile", "checkpoint")
    target = connections["default"]
    rows = (
        tuple(
            value if isinstance(value, bytes) else field.get_db_prep_save(value, target)
            for field, value in zip(fields, row, strict=True)
        )
        for row in source.iterator(chunk_size=1 if bulky else 2000)
    )
    insert_rows(model, names, rows)
