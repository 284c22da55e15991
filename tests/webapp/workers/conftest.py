import pytest
from django.utils import timezone

from webapp.experiments import services
from webapp.workers import queue
from webapp.workers.models import Worker


@pytest.fixture
def messages(monkeypatch):
    """The ids of the runs that have been sent to the broker."""
    sent = []
    monkeypatch.setattr(queue, "send", sent.append)
    return sent


@pytest.fixture
def hire(db, messages):
    def hire(count, state="ready"):
        for pid in range(count):
            Worker.objects.create(name=f"w{pid}", pid=pid, state=state, seen_at=timezone.now())

    return hire


@pytest.fixture
def launch(owner):
    def launch(person=owner, runs=1, generations=30, **fields):
        limits = {"max_generations": generations, "stop_when_solved": False, "population_size": 30}
        spec = {"task": "xor", "method": "neat", "runs": runs, "settings": limits}
        return services.launch(person, spec | fields)

    return launch
