"""One worker process, as a supervisor starts it: `python -m webapp.workers.process NAME ...`."""

import logging
import os
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from webapp.workers.shift import Shift

logger = logging.getLogger("webapp.workers.process")

PULSE_SECONDS = 0.5
# How long a worker that is told to stop has, to end its generation and save a checkpoint.
GRACE_SECONDS = 8.0


def main(name: str, threads: int, pipe: int) -> None:
    os.set_inheritable(pipe, False)
    threading.Thread(target=_pulse, args=[pipe], daemon=True).start()

    import django
    from django.conf import settings

    django.setup()
    from webapp.workers.heartbeat import beat
    from webapp.workers.periodic import repeat
    from webapp.workers.shift import this_process as shift

    shift.name, shift.threads = name, threads
    repeat(lambda: beat(shift), settings.LEASE_SECONDS / 10, until=threading.Event())
    _warm_up(shift)
    _consume(shift)


def _pulse(pipe: int) -> None:
    """Show the supervisor that we are alive, and stop if it no longer is."""
    try:
        while os.write(pipe, b"."):
            time.sleep(PULSE_SECONDS)
    except BrokenPipeError:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)


def _warm_up(shift: "Shift") -> None:
    """Load the engine's kernels. If they must be compiled, one worker does so for all."""
    import neatcore
    from webapp.site.data_folder import one_at_a_time
    from webapp.workers.models import Worker

    if not neatcore.is_warm():
        shift.state = Worker.State.COMPILING
        with one_at_a_time("compile"):
            if not neatcore.is_warm():
                logger.info("Compiling the engine, once. The lab is usable meanwhile.")
                neatcore.warm_up()
                logger.info("The engine is compiled.")
    neatcore.warm_up()


def _consume(shift: "Shift") -> None:
    import gc
    from contextlib import suppress

    from celery import signals

    from webapp.site.celery import app
    from webapp.workers.execution import OUTAGES
    from webapp.workers.heartbeat import announce
    from webapp.workers.models import Worker
    from webapp.workers.queue import dispatch

    def ready(consumer: Any) -> None:
        gc.freeze()  # The collector need not walk all of Numba and Django again and again.
        shift.state = Worker.State.READY
        with suppress(*OUTAGES):
            announce(shift)
            dispatch()

    def stop(*_: Any) -> None:
        """Leave at once if idle, and otherwise after saving a checkpoint."""
        shift.stopping.set()
        if shift.lease is None:
            os._exit(0)

    signals.task_postrun.connect(lambda **_: shift.stopping.is_set() and stop(), weak=False)
    signal.signal(signal.SIGTERM, stop)
    app.WorkController(
        hostname=shift.name,
        pool_cls="solo",
        concurrency=1,
        ready_callback=ready,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
