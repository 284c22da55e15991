import sys

from tests.lab import wait_for
from webapp.workers.roster import roster
from webapp.workers.supervisor import supervising


def test_a_worker_that_is_slow_to_load_counts_as_starting(transactional_db, tmp_path, monkeypatch):
    slow_python = tmp_path / "python"
    slow_python.write_text("#!/bin/sh\nexec sleep 60\n")
    slow_python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(slow_python))
    with supervising(workers=1, threads=1):
        wait_for(lambda: roster().notice.startswith("The workers are starting"), 10)
    assert roster().notice.startswith("No worker is running")
