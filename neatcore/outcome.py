"""How each run of an experiment ended."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from neatcore.result import RunResult
from neatcore.spec import RunPlan

FINISHED, FAILED, CANCELLED = "finished", "failed", "cancelled"


@dataclass(frozen=True)
class Outcome:
    index: int
    """The run's place among its spec's plans."""
    plan: RunPlan
    status: str = CANCELLED
    result: RunResult | None = None
    """Only a finished run has one."""
    error: str = ""
    """Why it failed: the cause on the first line, then any traceback."""
    bad_input: bool = False
    """It failed because the task refused its options or its data."""

    @property
    def cause(self) -> str:
        return self.error.partition("\n")[0]


class Outcomes(Sequence[Outcome]):
    """One outcome per plan, cancelled until it is added. Results are kept compressed."""

    def __init__(self, plans: Sequence[RunPlan]) -> None:
        self._outcomes = [Outcome(index, plan) for index, plan in enumerate(plans)]
        self._results: dict[int, bytes] = {}

    def add(self, outcome: Outcome) -> None:
        index = outcome.index
        self._outcomes[index] = replace(outcome, plan=self._outcomes[index].plan, result=None)
        if outcome.result:
            self._results[index] = zlib.compress(outcome.result.model_dump_json().encode(), 1)

    def __len__(self) -> int:
        return len(self._outcomes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        outcome = self._outcomes[index]
        if packed := self._results.get(outcome.index):
            return replace(outcome, result=RunResult.model_validate_json(zlib.decompress(packed)))
        return outcome
