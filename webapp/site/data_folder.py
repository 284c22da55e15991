"""The folder that holds an embedded lab: its database, its broker and its secret."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    named = os.environ.get("NEATLAB_DATA_DIR")
    folder = Path(named).expanduser().resolve() if named else platformdirs.user_data_path("neatlab")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def stored_secret(folder: Path) -> str:
    """The lab's secret key, generated on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # Of processes that start together, one links its finished draft and all read that.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


@contextmanager
def one_at_a_time(job: str) -> Iterator[None]:
    """Make the other processes on this data folder wait before they do the same job."""
    with (data_folder() / f"{job}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
