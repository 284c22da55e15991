"""Fixtures for the whole suite."""

import pytest

from tests.lab import Lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """One real lab with one worker, shared by all tests. Leave nothing running in it."""
    with Lab(tmp_path_factory.mktemp("lab") / "data") as running:
        yield running


@pytest.fixture
def work_off(db):
    """A function that evolves every queued run here and now, as a worker would."""
    from django.utils import timezone

    from webapp.experiments.models import Run, Status
    from webapp.workers.execution import work_on
    from webapp.workers.shift import Shift

    def work():
        while run := Run.objects.filter(status=Status.QUEUED).order_by("?").first():
            Run.objects.filter(pk=run.pk).update(sent_at=timezone.now())
            work_on(run.pk, Shift("in-process"))

    return work
