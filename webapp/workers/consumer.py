"""Celery's worker, set up to take one run at a time and to stop without losing any of it."""

import gc
import logging
import os
import signal
from contextlib import suppress
from typing import Any

from celery import signals
from celery.worker import consumer
from kombu import Connection

from webapp.site.celery import app
from webapp.workers.execution import OUTAGES
from webapp.workers.heartbeat import announce
from webapp.workers.models import Worker
from webapp.workers.queue import dispatch
from webapp.workers.shift import Shift

logger = logging.getLogger(__name__)


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Connection) -> Connection:
        """Try every second. Celery's own pauses grow to half a minute."""

        def complain(error: Exception, pause: float) -> None:
            if not pause:
                logger.warning("Waiting for the broker: %s", error)

        return conn.ensure_connection(complain, interval_start=0, interval_step=1, interval_max=1)


def consume(shift: Shift) -> None:
    def ready(_: Consumer) -> None:
        gc.freeze()  # The collector need not walk all of Numba and Django again and again.
        shift.state = Worker.State.READY
        with suppress(*OUTAGES):
            announce(shift)
            dispatch()

    def leave_if_free(**_: Any) -> None:
        if shift.stopping.is_set() and shift.lease is None:
            os._exit(0)

    def stop(*_: Any) -> None:
        shift.stopping.set()
        leave_if_free()

    signal.signal(signal.SIGTERM, stop)
    signals.task_postrun.connect(leave_if_free)
    app.WorkController(
        hostname=shift.name,
        pool_cls="solo",
        consumer_cls=Consumer,
        concurrency=1,
        ready_callback=ready,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
