"""One worker process, as a supervisor starts it: `python -m webapp.workers.process NAME ...`."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webapp.workers.shift import Shift

logger = logging.getLogger("webapp.workers.process")

PULSE_SECONDS = 0.5
# How long a worker that is told to stop has, to end its generation and save a checkpoint.
GRACE_SECONDS = 8.0
# With a worker on every core, the pages must still come first.
NICENESS = 10


def main(name: str, threads: int, pipe: int) -> None:
    os.nice(NICENESS)
    os.set_inheritable(pipe, False)
    threading.Thread(target=_pulse, args=[pipe], daemon=True).start()

    import django

    django.setup()
    from webapp.workers.consumer import consume
    from webapp.workers.heartbeat import start_beating
    from webapp.workers.shift import this_process as shift

    shift.name, shift.threads = name, threads
    start_beating(shift)
    _warm_up(shift)
    consume(shift)


def _pulse(pipe: int) -> None:
    """Show the supervisor that we are alive, and stop if it no longer is."""
    try:
        while os.write(pipe, b"."):
            time.sleep(PULSE_SECONDS)
    except BrokenPipeError:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)


def _warm_up(shift: Shift) -> None:
    """Load the engine's kernels. If they must be compiled, one worker does so for all."""
    from django.db import Error as DatabaseError

    import neatcore
    from webapp.experiments.models import ACTIVE, Run
    from webapp.site.data_folder import one_at_a_time
    from webapp.workers.models import Worker

    if not neatcore.is_warm():
        shift.state = Worker.State.COMPILING
        with one_at_a_time("compile"):
            if not neatcore.is_warm():
                logger.info("Compiling the engine, once. The lab is usable meanwhile.")
                neatcore.warm_up()
                logger.info("The engine is compiled.")
    with suppress(DatabaseError):
        # Runs that already wait come first, and load just the kernels that they need.
        if not Run.objects.filter(status__in=ACTIVE).exists():
            neatcore.warm_up()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
