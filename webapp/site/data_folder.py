"""The folder that holds an embedded lab: its database, its broker and its secret."""

import os
import secrets
import tempfile
from contextlib import suppress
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
