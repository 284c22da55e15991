"""Bringing the database up to this version's tables, or waiting until somebody else has."""

import logging
import time
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from webapp.site.data_folder import one_at_a_time

logger = logging.getLogger(__name__)


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> None:
    with one_at_a_time("migrate"):
        if is_current():
            return
        if (
            connection.vendor == "sqlite"
            and "experiments_run" in connection.introspection.table_names()
        ):
            copy = settings.DATA_DIR / f"before-upgrade-{time.strftime('%Y%m%d-%H%M%S')}.sqlite3"
            logger.info("Upgrading the database. A copy of it as it was goes to %s.", copy)
            copy_sqlite(copy)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def copy_sqlite(file: Path) -> None:
    """Write a consistent copy of the database to a new file, whoever is writing meanwhile."""
    file.touch(mode=0o600, exist_ok=False)
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(file.resolve())])
    except BaseException:
        file.unlink()
        raise


def wait_until_current() -> None:
    """Only `neatlab serve` migrates, so that no two processes do so at once."""
    said = ""
    while True:
        try:
            if is_current():
                return
            reason = "Waiting for `neatlab serve` to set up or upgrade the database."
        except OperationalError as error:
            connection.close()
            reason = f"Waiting for the database: {error}"
        if reason != said:
            logger.info(said := reason)
        time.sleep(1)
