"""What a worker process is doing, shared between the thread that works and those that watch."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from webapp.workers.leases import Lease
from webapp.workers.models import Worker


@dataclass
class Shift:
    name: str = ""
    threads: int = 1
    state: str = Worker.State.STARTING
    lease: Lease | None = None
    stopping: threading.Event = field(default_factory=threading.Event)
    _step_began: float | None = None

    @contextmanager
    def step(self) -> Iterator[None]:
        """Time a call into the engine, which runs a task's code and so may never return."""
        self._step_began = time.monotonic()
        try:
            yield
        finally:
            self._step_began = None

    @property
    def seconds_in_step(self) -> float:
        began = self._step_began
        return 0.0 if began is None else time.monotonic() - began


this_process = Shift()
