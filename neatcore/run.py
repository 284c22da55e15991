"""One evolution, advanced in stretches that can be saved and resumed exactly."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np
from numba.core.event import install_timer

from neatcore import checkpoint
from neatcore.champion import Champion
from neatcore.checkpoint import CheckpointError
from neatcore.evolution.logbook import Logbook
from neatcore.evolution.search import Search
from neatcore.features import measure_features
from neatcore.genome.population import Genome
from neatcore.history import History
from neatcore.kernel_cache import processor
from neatcore.network.network import Network
from neatcore.problems import SpecError, checked
from neatcore.referee import Referee, Standing
from neatcore.result import RunResult
from neatcore.snapshot import Snapshot
from neatcore.spec import RunPlan
from neatcore.tasks import Context, Task, find_task
from neatcore.version import __version__

MOST_IMPROVEMENTS = 200
_EVALUATE, _TEST, _ASSESS = range(3)
_SNAPSHOT_FACTS = ("generation", "evaluations", "species", "fitness", "solved", "task")


@dataclass
class _Totals:
    seconds: float = 0.0
    non_finite: int = 0
    improvements: list[tuple[int, float]] = field(default_factory=list)


def build_task(plan: RunPlan, threads: int = 1, data: bytes | None = None) -> Task:
    """The task as the plan's run sees it."""
    kind = find_task(plan.task)
    context = Context(plan.task, plan.seed, plan.fold, plan.folds, threads, data)
    return kind(kind.Options(**plan.options), context)


class Run:
    """`data` is the content of the task's file, and `task` a ready one in place of `plan.task`."""

    def __init__(
        self, plan: RunPlan, threads: int = 1, data: bytes | None = None, task: Task | None = None
    ) -> None:
        self.plan = plan
        self.task = task or build_task(plan, threads, data)
        self.search = Search(
            self.task.interface,
            plan.settings,
            seed=plan.seed,
            fold=plan.fold,
            minimise=self.task.traits.minimise,
        )
        self._referee = Referee(self.task, self.search)
        self._totals = _Totals()
        self._log = Logbook()
        self._crowned: list[Snapshot] = []

    @property
    def generation(self) -> int:
        return self.search.generation

    @property
    def evaluations(self) -> int:
        return self.search.evaluations

    @property
    def solved(self) -> bool:
        return self._referee.solved

    @property
    def seconds(self) -> float:
        return self._totals.seconds

    @property
    def finished(self) -> bool:
        settings, search = self.plan.settings, self.search
        return (
            (self.solved and settings.stop_when_solved)
            or search.generation >= (settings.max_generations or math.inf)
            or search.evaluations + search.next_size > (settings.max_evaluations or math.inf)
        )

    @property
    def progress(self) -> float:
        """The share of the budget that is used, from 0 to 1."""
        settings = self.plan.settings
        generations = self.generation / (settings.max_generations or math.inf)
        evaluations = self.evaluations / (settings.max_evaluations or math.inf)
        return 1.0 if self.finished else max(generations, evaluations)

    @property
    def champion(self) -> Champion:
        return self._champion().champion()

    def network(self) -> Network:
        """The champion, as the task saw it."""
        return self._champion().network()

    def _champion(self) -> Snapshot:
        if self._referee.champion is None:
            raise RuntimeError("The run has no champion before its first generation.")
        return self._referee.champion

    def advance(self, seconds: float = math.inf, generations: float = math.inf) -> History:
        """Evolve for about this long, by one generation at least, unless the run is finished."""
        deadline = time.perf_counter() + seconds
        last = self.generation + generations
        with self._clock():
            while not self.finished:
                self._next_generation()
                if self.generation >= last or time.perf_counter() >= deadline:
                    break
        return self.take_history()

    def take_history(self) -> History:
        """The generations not yet handed over, such as those before an error in `advance`."""
        history, self._crowned = History(*self._log.take(), self._crowned), []
        self._add_up(history.generations)
        return history

    @contextmanager
    def _clock(self) -> Iterator[None]:
        """Count the time spent, less any that Numba takes to compile or load kernels."""
        started, compiling = time.perf_counter(), [0.0]
        try:
            with install_timer("numba:compiler_lock", compiling.append):
                yield
        finally:
            self._totals.seconds += time.perf_counter() - started - sum(compiling)

    def _next_generation(self) -> None:
        task = self.task
        gradient = task.gradient if task.traits.supervised else None
        networks = self.search.ask(gradient, task.validation_cost)
        scores = self.task.evaluate(networks, self._seed(_EVALUATE))
        self.search.tell(scores.fitness)
        if snapshot := self._referee.judge(networks, scores, self._seed(_TEST)):
            self._crowned.append(snapshot)
        self.search.describe(self._log)

    def _seed(self, purpose: int) -> int:
        """Distinct for each generation and purpose, so no test meets an episode of training."""
        return (self.search.key + 3 * self.generation + purpose) % 2**63

    def _add_up(self, generations: np.ndarray) -> None:
        totals = self._totals
        totals.non_finite += int(generations["non_finite"].sum())
        curve = totals.improvements
        points = generations["evaluations"].tolist(), generations["best_so_far"].tolist()
        for evaluations, best in zip(*points, strict=True):
            if math.isfinite(best) and not (curve and curve[-1][1] == best):
                curve.append((evaluations, best))
                if len(curve) > MOST_IMPROVEMENTS:
                    # Drop the point that stood for the shortest time, relative to its age.
                    spent = np.array([point[0] for point in curve])
                    del curve[1 + (spent[2:] / spent[1:-1]).argmin()]

    def result(self) -> RunResult:
        """The figures so far. This assesses the champion on held-out rows or episodes."""
        snapshot, task, standing = self._champion(), self.task, self._referee.standing
        champion = snapshot.champion()
        assessment = task.assess(snapshot.network(), self._seed(_ASSESS))
        score, features = assessment.test_score, []
        if task.traits.supervised:
            population = self.search.population
            features = measure_features(
                population, snapshot.genome, task.interface, task.relevant_inputs
            )
        return RunResult(
            variant=self.plan.variant,
            seed=self.plan.seed,
            fold=self.plan.fold,
            solved=self.solved,
            evaluations=self.evaluations,
            generations=self.search.scored_generations,
            evaluations_to_solve=standing.evaluations_to_solve,
            fitness=champion.fitness,
            test_score=score if score is not None and math.isfinite(score) else None,
            inputs_used=champion.inputs_used,
            hidden_nodes=champion.hidden_nodes,
            links=len(champion.enabled_links),
            success_tests=standing.success_tests,
            details=standing.details | assessment.details,
            features=features,
            engine=__version__,
            processor=processor(),
            **vars(self._totals),
        )

    def close(self) -> None:
        self.task.close()

    def checkpoint(self) -> bytes:
        arrays, champion = self.search.state(), self._referee.champion
        facts: dict[str, Any] = {
            "plan": self.plan.model_dump(mode="json"),
            "totals": vars(self._totals),
            "standing": asdict(self._referee.standing),
            "champion": champion and {name: getattr(champion, name) for name in _SNAPSHOT_FACTS},
        }
        if champion:
            arrays["champion_links"], arrays["champion_nodes"] = champion.genome
        return checkpoint.pack(arrays, facts)

    @classmethod
    def restore(
        cls,
        saved: bytes,
        plan: RunPlan | None = None,
        threads: int = 1,
        data: bytes | None = None,
        task: Task | None = None,
    ) -> Self:
        """Go on from a checkpoint. A `plan` with other settings extends or forks the run."""
        arrays, facts = checkpoint.unpack(saved)
        original = _saved_plan(facts)
        plan = plan or original
        _check_continues(original, plan)
        run = cls(plan, threads, data, task)
        if facts["champion"] is None:
            return run
        try:
            run.search.load(arrays)
            genome = Genome(arrays["champion_links"], arrays["champion_nodes"])
        except KeyError as error:
            raise CheckpointError(f"The checkpoint is damaged: it lacks {error}.") from error
        except ValueError as error:
            raise CheckpointError(f"The checkpoint does not fit the task: {error}.") from error
        settings = plan.settings
        threshold = settings.compatibility_threshold
        if not settings.target_species or threshold != original.settings.compatibility_threshold:
            run.search.tally["threshold"] = threshold
        run._totals = _Totals(**facts["totals"])
        run._referee.standing = Standing(**facts["standing"])
        run._referee.champion = Snapshot(
            genome, run.task.interface, settings.network == "recurrent", **facts["champion"]
        )
        return run


def plan_of(saved: bytes) -> RunPlan:
    """The plan of the run that wrote a checkpoint."""
    return _saved_plan(checkpoint.unpack(saved)[1])


def _saved_plan(facts: dict[str, Any]) -> RunPlan:
    try:
        return checked(RunPlan, facts["plan"])
    except SpecError as error:
        raise CheckpointError(f"This engine cannot read the checkpoint's plan: {error}") from None


def _check_continues(original: RunPlan, plan: RunPlan) -> None:
    """The saved fitness must still mean what it did."""
    before, after = (p.model_dump(mode="json") for p in (original, plan))
    changed = [n for n in ("task", "options", "seed", "fold", "folds") if before[n] != after[n]]
    if plan.settings.network != original.settings.network:
        changed.append("network type")
    if changed:
        raise CheckpointError(f"A run cannot go on with another {' or '.join(changed)}.")
