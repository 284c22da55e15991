"""What a worker process is doing, shared between the thread that works and the one that watches."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from webapp.workers.leases import Lease
from webapp.workers.models import Worker


@dataclass
class Step:
    """A call into the engine, which runs a task's code and so may never return."""

    salvage: Callable[[], None]
    """Stores what the call has evolved so far."""
    seconds: float = 0.0
    """Counted in heartbeats, so that the time for which a machine is suspended does not count."""


@dataclass
class Shift:
    name: str = ""
    threads: int = 1
    state: str = Worker.State.STARTING
    lease: Lease | None = None
    step: Step | None = None
    stopping: threading.Event = field(default_factory=threading.Event)

    @contextmanager
    def watched(self, salvage: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Take a step. If it raises or hangs, `salvage` is called before the run fails."""
        self.step = Step(salvage)
        try:
            yield
        except Exception, SystemExit:
            salvage()
            raise
        finally:
            self.step = None


this_process = Shift()
