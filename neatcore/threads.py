"""Spreading one run's kernels over threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    return ThreadPoolExecutor(workers, thread_name_prefix="neatcore")


def spread(work: Callable[[int], None], parts: int) -> None:
    """Call `work(0)` to `work(parts - 1)` at the same time."""
    others = [_pool(parts - 1, os.getpid()).submit(work, part) for part in range(1, parts)]
    work(0)
    for other in others:
        other.result()


def share_out(work: Callable[[int, int], None], pieces: int, threads: int) -> None:
    """Call `work(piece, thread)` for each piece. A thread takes the next as soon as it is free."""
    left = iter(range(pieces))

    def take(thread: int) -> None:
        for piece in left:
            work(piece, thread)

    spread(take, threads)
