"""Evolving a run in slices. Each ends in a checkpoint, after which the run may give way."""

import logging
import time
import traceback
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.models import F

import neatcore
from webapp.datasets.models import Dataset
from webapp.experiments.models import Checkpoint, Run, Status
from webapp.workers import queue, recording
from webapp.workers.leases import Lease, LeaseLost, claim, ended
from webapp.workers.shift import Shift

logger = logging.getLogger(__name__)

# A full disk or a restarted server says nothing against the run.
OUTAGES = (OperationalError, InterfaceError, InternalError)

FIRST_STRETCH_SECONDS = 0.1  # so that the first chart appears at once
STRETCH_SECONDS = 0.5
# A run that is slow to load or to save, on a large table or with a huge population, gets slices
# this many times as long as that takes, up to a bound that keeps others from waiting long.
WORK_PER_OVERHEAD = 10
LONGEST_SLICE = 3  # times the usual


def work_on(run_id: int, shift: Shift) -> None:
    """Evolve the run until it ends, is paused, or must give way."""
    run = None if shift.stopping.is_set() else claim(run_id, shift.name)
    if run is None:
        return
    shift.lease = lease = Lease(run.pk, run.fence)
    try:
        Turn(run, lease, shift).take()
    except LeaseLost:
        pass
    except OUTAGES as error:
        logger.warning("Run %d goes back to the queue. The database said: %s", run.pk, error)
        _release_when_possible(lease, shift)
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:500]
        logger.warning("Run %d failed. %s", run.pk, cause)
        lease.fail(f"{cause}\n\n{traceback.format_exc(limit=-20)}")
    finally:
        shift.lease = None


class Turn:
    """One worker's stay with one run."""

    def __init__(self, run: Run, lease: Lease, shift: Shift) -> None:
        self.run, self.lease, self.shift = run, lease, shift
        self.charged_until = time.monotonic()
        self.checkpoint_bytes = 0  # of the checkpoint that the next one replaces
        self.uncounted_bytes = 0  # stored since then
        with shift.watched():
            self.engine = self._load()
        self.minimise = self.engine.task.traits.minimise

    def take(self) -> None:
        try:
            self._evolve()
        finally:
            with self.shift.watched():
                self.engine.close()

    def _evolve(self) -> None:
        if self.run.generations:
            with self.lease.writing(**self._progress()):
                recording.rewind(self.run.pk, self.engine.generation, minimise=self.minimise)
        slice_end = _end_of_slice(overhead_began=self.charged_until)
        stretch = FIRST_STRETCH_SECONDS
        while True:
            with self.shift.watched(salvage=lambda: self._publish(self.engine.take_history())):
                history = self.engine.advance(min(stretch, settings.SLICE_SECONDS))
            stretch = STRETCH_SECONDS
            if self.engine.finished:
                return self._finish(history)
            leaving = self.shift.stopping.is_set() or not self.lease.is_wanted()
            now = time.monotonic()
            if not leaving and now < slice_end:
                self._publish(history)
                continue
            self._store(history, history.champions, self._progress(), self.engine.checkpoint())
            if leaving or queue.must_give_way(self.run):
                return self.lease.release()
            slice_end = _end_of_slice(overhead_began=now)

    def _load(self) -> neatcore.Run:
        """The engine at the latest checkpoint that can be read."""
        run, dataset = self.run, self.run.experiment.dataset
        plan = run.plan()
        data = _table(dataset, dataset.sha256) if dataset else None
        for checkpoint in run.checkpoints.all() if run.generations else ():
            if not checkpoint.is_origin:
                self.checkpoint_bytes = len(checkpoint.data)
            try:
                saved = checkpoint.load()
                return neatcore.Run.restore(saved, plan, threads=self.shift.threads, data=data)
            except neatcore.CheckpointError as error:
                # A run follows from its seed, but a fork only from the checkpoint it began with.
                if checkpoint.is_origin:
                    raise
                logger.warning("Run %d starts again. %s", run.pk, error)
        return neatcore.Run(plan, threads=self.shift.threads, data=data)

    def _progress(self) -> dict[str, Any]:
        engine = self.engine
        return {
            "generations": engine.generation,
            "evaluations": engine.evaluations,
            "seconds": engine.seconds,
        }

    def _publish(self, history: neatcore.History) -> None:
        """Show a stretch on the pages, though no checkpoint holds it yet."""
        if len(history.generations):
            last = history.generations[-1]
            reached = {"generations": last["generation"], "evaluations": last["evaluations"]}
            self._store(history, history.champions, self._progress() | reached)

    def _finish(self, history: neatcore.History) -> None:
        with self.shift.watched(salvage=lambda: self._publish(history)):
            checkpoint = self.engine.checkpoint()  # kept so that it can be extended or forked
            result = self.engine.result()
        figures = result.model_dump(mode="json", exclude={"variant", "seed", "fold"})
        champions = [*history.champions, self.engine.champion]
        self._store(history, champions, figures | ended(Status.FINISHED), checkpoint)

    def _store(
        self,
        history: neatcore.History,
        champions: list[neatcore.Champion],
        changes: dict[str, Any],
        checkpoint: bytes | None = None,
    ) -> None:
        """Write a stretch in one transaction. With a checkpoint, that commits the slice."""
        pk = self.run.pk
        rows = recording.champion_rows(pk, champions)
        if champions:
            changes = {"fitness": champions[-1].fitness} | changes
        self.uncounted_bytes += recording.size_of(history, rows)
        if checkpoint:
            checkpoint = Checkpoint.compress(checkpoint)
            growth = self.uncounted_bytes + len(checkpoint) - self.checkpoint_bytes
            changes |= {"attempts": 0, "stored_bytes": F("stored_bytes") + growth}
        with self.lease.writing(**changes):
            recording.store_generations(pk, history, minimise=self.minimise)
            recording.store_champions(pk, rows)
            if checkpoint:
                recording.store_checkpoint(pk, self.engine.generation, checkpoint)
                now = time.monotonic()
                queue.record_use(self.run.experiment_id, now - self.charged_until)
                self.charged_until = now
                self.checkpoint_bytes, self.uncounted_bytes = len(checkpoint), 0


def _end_of_slice(overhead_began: float) -> float:
    now, usual = time.monotonic(), settings.SLICE_SECONDS
    stretched = min(WORK_PER_OVERHEAD * (now - overhead_began), LONGEST_SLICE * usual)
    return now + max(usual, stretched)


@lru_cache(maxsize=1)
def _table(dataset: Dataset, sha256: str) -> bytes:
    return dataset.read()


def _release_when_possible(lease: Lease, shift: Shift) -> None:
    """Hand the run back by ourselves, so that the outage is not counted against it."""
    while not shift.stopping.wait(1.0):
        connection.close_if_unusable_or_obsolete()
        try:
            return lease.release()
        except OUTAGES:
            continue
