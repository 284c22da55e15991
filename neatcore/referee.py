"""Choosing a run's champion and giving the success test. Nothing here affects selection."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neatcore.evolution.search import Search
from neatcore.network.network import Networks
from neatcore.snapshot import Snapshot
from neatcore.tasks import Scores, Task


@dataclass
class Standing:
    """What the referee remembers, apart from the champion."""

    merit: float | None = None
    """The champion's, on validation where the task has that; more is better."""
    record: float | None = None
    """The best merit in training that has been looked at."""
    success_tests: int = 0
    evaluations_to_solve: int | None = None
    details: dict[str, Any] = field(default_factory=dict)


class Referee:
    def __init__(self, task: Task, search: Search) -> None:
        self.task, self.search = task, search
        self.standing = Standing()
        self.champion: Snapshot | None = None

    @property
    def solved(self) -> bool:
        return self.standing.evaluations_to_solve is not None

    def judge(self, networks: Networks, scores: Scores, seed: int) -> Snapshot | None:
        """Look at the generation just told. Returns the new champion, if there is one."""
        before, merit = self.champion, self.search.ranking.merit
        best = self.search.best_index
        if before is None:
            self._crown(best, None)
        score = self._score_of_best(networks, best)
        if self.task.validation_cost:
            # A tie counts, or a champion with a perfect validation score would end all testing.
            tied = score is not None and score == self.standing.merit
            candidate = best if tied or self._beats(score) else None
        else:
            candidate = self._candidate(scores, best)
        if candidate is not None and self.task.traits.solvable:
            claimed = score if score is not None and candidate == best else float(merit[candidate])
            if not self.solved or self._beats(claimed):
                self._test(networks, candidate, claimed, seed)
        if not self.solved and self._beats(score):
            self._crown(best, score)
        return None if self.champion is before else self.champion

    def _beats(self, merit: float | None) -> bool:
        return merit is not None and (self.standing.merit is None or merit > self.standing.merit)

    def _score_of_best(self, networks: Networks, best: int) -> float | None:
        """Its merit as a champion, or None if it has no claim: not finite, or no improvement."""
        search, task, standing = self.search, self.task, self.standing
        merit = float(search.ranking.merit[best])
        improved = standing.record is None or merit > standing.record
        if not math.isfinite(merit) or not (improved or task.traits.noisy):
            return None
        standing.record = merit
        if not task.validation_cost:
            return merit
        limit = search.settings.max_evaluations
        if limit and search.evaluations + task.validation_cost > limit:
            return None
        search.tally["evaluations"] += task.validation_cost
        merit = float(task.validate(networks[best])) * search.sign
        return merit if math.isfinite(merit) else None

    def _candidate(self, scores: Scores, best: int) -> int | None:
        """The best network that passed, or else the best species' champion that has improved."""
        ranking = self.search.ranking
        if scores.passed is not None:
            if not scores.passed[best]:
                if not np.count_nonzero(scores.passed):
                    return None
                best = int(np.where(scores.passed, ranking.merit, -np.inf).argmax())
            return best if scores.passed[best] and ranking.merit[best] > -np.inf else None
        for place in ranking.standing:
            niche = ranking.species[place]
            if not niche["tested"] and niche["best"] > -np.inf:
                niche["tested"] = True
                return int(niche["champion"])
        return None

    def _test(self, networks: Networks, index: int, merit: float, seed: int) -> None:
        verdict = self.task.test(networks[index], merit * self.search.sign, seed)
        if verdict is None:
            return
        self.standing.success_tests += 1
        if verdict.solved:
            if not self.solved:
                self.standing.evaluations_to_solve = self.search.evaluations
            self.standing.details = verdict.details
            self._crown(index, merit)

    def _crown(self, index: int, merit: float | None) -> None:
        self.standing.merit = merit
        self.champion = self.search.snapshot(index, self.solved, self.task.context.name)
        # A lucky score in training says little; a noisy champion carries its validation score.
        if self.task.traits.noisy and merit is not None:
            self.champion.fitness = merit * self.search.sign
