"""Spreading one run's kernels over threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache


@cache
def _pool(workers: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    return ThreadPoolExecutor(workers, thread_name_prefix="neatcore")


def share_out[Piece](
    work: Callable[[Piece, int], None], pieces: Iterable[Piece], threads: int
) -> None:
    """Call `work(piece, thread)` for each piece. A thread takes the next as soon as it is free."""
    left = iter(list(pieces))

    def take(thread: int) -> None:
        for piece in left:
            work(piece, thread)

    others = [_pool(threads - 1, os.getpid()).submit(take, each) for each in range(1, threads)]
    take(0)
    for other in others:
        other.result()
