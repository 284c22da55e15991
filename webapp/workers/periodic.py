"""A chore that a thread repeats, whatever happens to the database meanwhile."""

import logging
import threading
from collections.abc import Callable

from django.db import connection

logger = logging.getLogger(__name__)


def repeat(chore: Callable[[], None], seconds: float, until: threading.Event) -> None:
    def loop() -> None:
        complaint = ""
        while not until.is_set():
            try:
                chore()
                complaint = ""
            except Exception as error:
                if str(error) != complaint:  # An outage is logged once, not every second.
                    logger.warning("Trying again until this passes: %s", error)
                complaint = str(error)
                connection.close()
            until.wait(seconds)
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
