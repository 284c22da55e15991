"""Run many plans on all cores. The results do not depend on how many there are."""

import os
import time
import traceback
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from threadpoolctl import threadpool_limits

from neatcore import pool
from neatcore.history import History
from neatcore.kernel_cache import is_warm
from neatcore.outcome import FAILED, FINISHED, Outcome, Outcomes
from neatcore.run import Run, build_task, plan_of
from neatcore.spec import RunPlan, Spec
from neatcore.tasks.registry import TABLE, is_built_in
from neatcore.warm import warm_up

_SLICE_SECONDS = 0.2
# Where workers must import the engine afresh, a batch that is over this soon starts none.
_HEAD_START_SECONDS = 1.0


class Progress(NamedTuple):
    """A report from a run that is under way."""

    run: int
    share: float = 0.0
    """Of its budget, from 0 to 1."""
    generation: int = 0
    best: float | None = None


class Recorder(Protocol):
    def record(self, index: int, plan: RunPlan, history: History) -> None:
        """Keep one stretch of a run. It is called in whichever process evolves that run."""

    def forget(self, index: int) -> None:
        """Drop what was kept of a run that will start again."""


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_batch(plans: Sequence[RunPlan], jobs: int | None = None) -> Outcomes:
    """Every plan's outcome, in order, using `jobs` cores in all. A crash fails only its own run."""
    outcomes = Outcomes(plans)
    for event in stream_batch(plans, jobs):
        if isinstance(event, Outcome):
            outcomes.add(event)
    return outcomes


def stream_batch(
    plans: Sequence[RunPlan],
    jobs: int | None = None,
    recorder: Recorder | None = None,
    origin: bytes | None = None,
) -> Generator[Progress | Outcome]:
    """Progress, and each outcome as its run ends. Close the generator to stop the batch.

    With `origin`, runs carry on from that checkpoint instead of starting afresh.
    """
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}.")
    cores = min(jobs or available_cores(), available_cores())
    if not plans:
        return
    _load_kernels(plans[0])
    work = _Work(plans, max(1, cores // len(plans)), recorder, origin)
    with threadpool_limits(1):  # The cores are shared out here, not by NumPy's libraries.
        if min(cores, len(plans)) == 1:
            for index in range(len(plans)):
                yield from work(index)
        else:
            done = 0 if pool.START_METHOD == "fork" else (yield from _head_start(work))
            yield from _in_workers(work, range(done, len(plans)), cores)


def _load_kernels(plan: RunPlan) -> None:
    """Once, so that forked workers inherit them and no run's `seconds` count the loading."""
    if not is_warm():
        warm_up()
    # A user's own task must see no evaluation that its runs do not count.
    task = plan.task if is_built_in(plan.task) else "xor"
    spec = Spec(
        task=task, method=plan.method, settings={"population_size": 4, "max_generations": 2}
    )
    Run(spec.plans()[0]).advance()


@dataclass(frozen=True)
class _Work:
    plans: Sequence[RunPlan]
    threads: int
    recorder: Recorder | None
    origin: bytes | None

    def __call__(self, index: int) -> Generator[Progress | Outcome]:
        plan, run = self.plans[index], None
        outcome = Outcome(index, plan, FAILED)
        yield Progress(index)
        try:
            with closing(run := self._start(plan)):
                while not run.finished:
                    history = run.advance(_SLICE_SECONDS)
                    if self.recorder:
                        self.recorder.record(index, plan, history)
                    if not run.finished:
                        best = float(history.generations["best_so_far"][-1])
                        yield Progress(index, run.progress, run.generation, best)
                outcome = replace(outcome, status=FINISHED, result=run.result())
        except (Exception, SystemExit) as error:
            refused = run is None and isinstance(error, ValueError | OSError)
            story = f"{type(error).__name__}: {error}\n{traceback.format_exc()}"
            outcome = replace(outcome, error=str(error) if refused else story, bad_input=refused)
        yield outcome

    def _start(self, plan: RunPlan) -> Run:
        if self.origin is None:
            return Run(plan, self.threads)
        task = build_task(plan, self.threads)
        # The lab calls every table `table`. Its hash is among the options, which must agree.
        if plan_of(self.origin).task == TABLE and plan.options.get("sha256"):
            plan = plan.model_copy(update={"task": TABLE})
        return Run.restore(self.origin, plan, task=task)


def _head_start(work: _Work) -> Generator[Progress | Outcome, None, int]:
    """Run plans in this process for a moment, and return how many of them ended."""
    deadline = time.monotonic() + _HEAD_START_SECONDS
    for index in range(len(work.plans)):
        for event in work(index):
            if isinstance(event, Progress) and time.monotonic() > deadline:
                if work.recorder:
                    work.recorder.forget(index)
                return index
            yield event
    return len(work.plans)


def _in_workers(work: _Work, indices: range, processes: int) -> Iterator[Progress | Outcome]:
    open_runs = set(indices)
    for event in pool.spread(work, indices, processes):
        if isinstance(event, pool.Death):
            if event.job not in open_runs:
                continue
            event = Outcome(event.job, work.plans[event.job], FAILED, error=event.cause)
        if isinstance(event, Outcome):
            open_runs.remove(event.index)
        yield event
    for index in sorted(open_runs):
        cause = "No worker could start. A script must guard its work with `if __name__ == ...`."
        yield Outcome(index, work.plans[index], FAILED, error=cause)
