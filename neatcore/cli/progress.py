"""A batch as the terminal sees it: a progress bar on standard error, and a clean Ctrl-C."""

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout, suppress
from threading import Event
from typing import Any

import typer

import neatcore
from neatcore.analysis import format_number
from neatcore.batch import Progress, Recorder, stream_batch
from neatcore.cli.errors import refuse
from neatcore.outcome import FAILED, Outcome, Outcomes
from neatcore.spec import RunPlan

_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0


def run_with_progress(
    plans: Sequence[RunPlan],
    jobs: int | None = None,
    recorder: Recorder | None = None,
    origin: bytes | None = None,
) -> Outcomes:
    """Every plan's outcome, in order. After Ctrl-C, those that had not ended are cancelled."""
    if not neatcore.is_warm():
        typer.echo(
            "Compiling the engine. This happens once and takes about half a minute…", err=True
        )
        neatcore.warm_up()
    outcomes = Outcomes(plans)
    with (
        closing(_Display(len(plans))) as display,
        suppress(KeyboardInterrupt),
        _gentle_interrupt() as interrupted,
        redirect_stdout(sys.stderr),  # A user's task may print, and standard output is for results.
        closing(stream_batch(plans, jobs, recorder, origin)) as events,
    ):
        for event in events:
            if isinstance(event, Outcome):
                if interrupted.is_set() and event.status == FAILED:
                    break  # The same Ctrl-C may have ended the task's own processes.
                if event.bad_input and event.index == 0:
                    display.clear()
                    refuse(event.error)
                outcomes.add(event)
            display.update(event)
            if interrupted.is_set():
                break
    display.say_how_it_ended()
    return outcomes


@contextmanager
def _gentle_interrupt() -> Iterator[Event]:
    """The first Ctrl-C only asks: an exception raised inside a kernel's wrapper can crash it."""
    asked = Event()

    def handle(*_: Any) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class _Display:
    """A live bar on a terminal, and a line now and then in a log."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.ended = self.solved = self.crashed = 0
        self.running: dict[int, Progress] = {}
        self.started = self.shown = time.monotonic()
        self.live = sys.stderr.isatty()
        self.bar: Any = None

    def update(self, event: Progress | Outcome) -> None:
        if isinstance(event, Progress):
            self.running[event.run] = event
        else:
            self.running.pop(event.index, None)
            self.ended += 1
            self.solved += bool(event.result and event.result.solved)
            self.crashed += event.status == FAILED
        if time.monotonic() - self.shown > (_REDRAW_SECONDS if self.live else _LOG_SECONDS):
            self.shown = time.monotonic()
            self._show()

    def clear(self) -> None:
        if self.bar:
            self.bar.stop()

    close = clear

    def say_how_it_ended(self) -> None:
        seconds = time.monotonic() - self.started
        verb = "Done" if self.ended == self.total else "Stopped"
        typer.echo(f"{verb} after {seconds:,.1f} s: {self._counts()}.", err=True)

    def _counts(self) -> str:
        # A count of 0 solved would read as failure on a task that has no success test.
        counts = {"solved": self.solved, "crashed": self.crashed}
        more = "".join(f", {count:,} {word}" for word, count in counts.items() if count)
        return f"{self.ended:,}/{self.total:,} runs{more}"

    def _show(self) -> None:
        words = self._counts()
        if self.total == 1 and (run := self.running.get(0)):
            words = f"Generation {run.generation:,}, best fitness {format_number(run.best)}"
        if not self.live:
            typer.echo(words, err=True)
            return
        self.bar = self.bar or _start_bar(self.total)
        done = self.ended + sum(run.share for run in self.running.values())
        self.bar.update(self.bar.task_ids[0], completed=done, description=words, refresh=True)


def _start_bar(total: int) -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        "left  {task.description}",
        console=Console(stderr=True),
        transient=True,
        # No thread and no proxy streams, which forked workers would inherit.
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=total)
    bar.start()
    return bar
