"""The folder that `neatlab run --out` fills."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from neatcore.exports.json import to_json
from neatcore.history import History
from neatcore.reporting.files import Content
from neatcore.reporting.spreadsheet import records_csv
from neatcore.reporting.tables import HISTORY_TABLES, history_header, labels, run_folder
from neatcore.spec import RunPlan

_SIGNS_OF_USE = (run_folder(0), "runs.csv", "summary.csv", "spec.toml", "manifest.json")


@dataclass(frozen=True)
class ResultsFolder:
    """Each run appends its history to files of its own, so that none is held in memory."""

    path: Path

    @classmethod
    def create(cls, path: Path) -> Self:
        for name in _SIGNS_OF_USE:
            if (path / name).exists():
                raise ValueError(f"{path} already holds {name}. Choose another folder.")
        if path.is_file():
            raise ValueError(f"{path} is a file, not a folder.")
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()  # Better to fail now than after the runs.
        return cls(path)

    def record(self, index: int, plan: RunPlan, history: History) -> None:
        folder = self.path / run_folder(index)
        folder.mkdir(exist_ok=True)
        for table in HISTORY_TABLES:
            with self._part(index, table).open("a", encoding="utf-8", newline="") as part:
                part.writelines(records_csv(labels(index, plan), getattr(history, table)))
        if history.snapshots:
            draft = folder / "champion.part"
            draft.write_text(to_json(history.snapshots[-1].champion()), encoding="utf-8")
            draft.replace(folder / "champion.json")

    def forget(self, index: int) -> None:
        shutil.rmtree(self.path / run_folder(index), ignore_errors=True)

    def write(self, name: str, pieces: Iterable[str]) -> None:
        with (self.path / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)

    def finish(self, files: Mapping[str, Content], runs: int) -> None:
        for name, content in files.items():
            self.write(name, content())
        for table in HISTORY_TABLES:
            self.write(f"{table}.csv", self._gather(table, runs))

    def _gather(self, table: str, runs: int) -> Iterator[str]:
        yield history_header(table)
        for index in range(runs):
            if (part := self._part(index, table)).exists():
                with part.open(encoding="utf-8", errors="replace", newline="") as lines:
                    # A run that was killed may have left half a line.
                    yield from (line for line in lines if line.endswith("\n"))
                part.unlink()

    def _part(self, index: int, table: str) -> Path:
        return self.path / run_folder(index) / f"{table}.part"
