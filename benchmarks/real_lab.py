"""What the lab's benchmarks share: their options, and a lab of their own to measure."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.faults.stack import Stack
from tests.servers import Postgres, Redis

ENDLESS = {"stop_when_solved": False, "max_generations": 10_000_000}


class DurablePostgres(Postgres):
    tuning = ()


def arguments(description: str, **defaults: float) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", action="store_true", help="use PostgreSQL and Redis")
    for name, default in {"workers": 2, **defaults}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    return parser.parse_args()


@contextmanager
def real_lab(options: argparse.Namespace) -> Iterator[Stack]:
    """A lab with the default settings, in a temporary folder."""
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()), "data")
        servers = [
            running.enter_context(kind()) for kind in (DurablePostgres, Redis) if options.shared
        ]
        yield running.enter_context(Stack(folder, *servers, workers=options.workers))
