import json
import shlex

import pytest
from typer.testing import CliRunner

from neatcore.cli import app


@pytest.fixture
def neatlab(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        done = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done

    return invoke


@pytest.fixture
def numbers_of(neatlab):
    """What `neatlab run LINE --json` says of each run, bar the time that it took."""

    def numbers(line):
        runs = json.loads(neatlab(f"run {line} --json").stdout)["runs"]
        return [run | {"seconds": None} for run in runs]

    return numbers
