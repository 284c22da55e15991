"""Fixtures for the whole suite."""

import pytest
from django.core.cache import cache

import neatcore
from tests.lab import Lab
from tests.servers import Postgres, Redis


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail if any test is skipped.")


def pytest_sessionstart(session):
    """Compile once, or each of the parallel processes and labs would."""
    if session.config.getoption("numprocesses") and not neatcore.is_warm():
        neatcore.warm_up()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --no-skips forbids.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def _started(server):
    if not server.program():
        pytest.skip(f"{server.title} is not installed.")
    with server() as running:
        yield running


@pytest.fixture(scope="session")
def postgres():
    yield from _started(Postgres)


@pytest.fixture(scope="session")
def redis():
    yield from _started(Redis)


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


@pytest.fixture(autouse=True)
def _nothing_cached():
    """Each test's database hands out the same ids again."""
    cache.clear()
