"""The lab's one Celery task."""

import logging

from django.db import connection

from webapp.site.celery import app
from webapp.workers.execution import OUTAGES, work_on
from webapp.workers.queue import dispatch
from webapp.workers.shift import this_process

logger = logging.getLogger(__name__)


@app.task(name="work_on_run")
def work_on_run(run_id: int) -> None:
    connection.close_if_unusable_or_obsolete()
    try:
        work_on(run_id, this_process)
        dispatch()
    except OUTAGES as error:
        logger.warning("Run %d waits. The database said: %s", run_id, error)
