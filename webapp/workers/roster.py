"""The lab's workers, as the pages and the API show them."""

from dataclasses import dataclass
from functools import cached_property

from webapp.experiments.models import Run, Status
from webapp.workers.models import Worker


@dataclass(frozen=True)
class Roster:
    workers: list[Worker]
    """Those that are alive, ready or not."""

    @cached_property
    def busy(self) -> set[str]:
        """The names of those that hold a run."""
        running = Run.objects.filter(status=Status.RUNNING).order_by()
        return set(running.values_list("worker", flat=True)) & {each.name for each in self.workers}

    @property
    def ready(self) -> int:
        return sum(worker.state == Worker.State.READY for worker in self.workers)

    @property
    def compiling(self) -> bool:
        return not self.ready and any(w.state == Worker.State.COMPILING for w in self.workers)

    @property
    def notice(self) -> str:
        """Why nothing can start just now, or "" if it can."""
        if self.ready:
            return ""
        if self.compiling:
            return (
                "The engine is being compiled for this machine. That takes about half a minute "
                "and happens once. You can launch now: runs start as soon as it is done."
            )
        if self.workers:
            return "The workers are starting. Runs begin in a moment."
        return (
            "No worker is running, so runs wait in the queue. "
            "An administrator can start one with “neatlab worker”."
        )


def roster() -> Roster:
    return Roster(list(Worker.objects.live()))
