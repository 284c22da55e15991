"""Worker processes that share out numbered jobs, report as they go, and may die.

The standard pools offer no reports from a running job, and lose every job when one process dies.
"""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from multiprocessing.sharedctypes import Synchronized
from typing import Any, NamedTuple

# A forked worker starts in milliseconds, with the engine already imported. Only Linux forks safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


class Death(NamedTuple):
    job: int
    """The last one that the process reported on."""
    cause: str


def spread[Report](
    work: Callable[[int], Iterator[Report]], jobs: range, processes: int
) -> Iterator[Report | Death]:
    """All that `work(job)` yields for each job, as it comes. Closing this stops the workers."""
    context: Any = multiprocessing.get_context(START_METHOD)
    next_job = context.Value("q", jobs.start)
    workers: dict[Any, multiprocessing.Process] = {}
    last_job: dict[Any, int] = {}

    def start_worker() -> None:
        reader, writer = context.Pipe(duplex=False)
        # Not a daemon, since a task may start processes of its own.
        process = context.Process(target=_serve, args=(work, next_job, jobs.stop, writer))
        process.start()
        writer.close()
        workers[reader] = process

    try:
        for _ in range(min(processes, len(jobs))):
            start_worker()
        while workers:
            ready: list[Any] = wait(workers)
            for reader in ready:
                try:
                    last_job[reader], report = reader.recv()
                except EOFError, OSError:
                    status = _reap(reader, workers.pop(reader))
                    # One that died before its first report would only do so again.
                    if reader in last_job:
                        yield Death(last_job.pop(reader), _cause(status))
                        if next_job.get_obj().value < jobs.stop:
                            start_worker()
                else:
                    yield report
    finally:
        for reader, process in workers.items():
            process.kill()
            _reap(reader, process)


def _serve(
    work: Callable[[int], Iterator[Any]], next_job: Synchronized, stop: int, writer: Connection
) -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to decide what follows.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    while True:
        with next_job.get_lock():
            job = next_job.value
            next_job.value += 1
        if job >= stop:
            return
        for report in work(job):
            if parent and not parent.is_alive():
                return
            writer.send((job, report))


def _reap(reader: Connection, process: multiprocessing.Process) -> int:
    reader.close()
    process.join()
    return process.exitcode or 0


def _cause(status: int) -> str:
    if status >= 0:
        return f"Its process exited with status {status}."
    name = signal.Signals(-status).name
    hint = ", perhaps for lack of memory" if name == "SIGKILL" else ""
    return f"Its process was ended by {name}{hint}."
