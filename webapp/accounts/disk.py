"""How much room the lab takes, and how much is left."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.db import connection


@dataclass(frozen=True)
class DiskUse:
    database_bytes: int
    free_bytes: int | None
    """Unknown for PostgreSQL, whose disk may be on another machine."""


def disk_use() -> DiskUse:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_database_size(current_database())")
            return DiskUse(cursor.fetchone()[0], None)
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        folder = Path(connection.settings_dict["NAME"]).parent
        return DiskUse(cursor.fetchone()[0], shutil.disk_usage(folder).free)
