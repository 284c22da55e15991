"""One call that evolves a network for a Python function, or for any task."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from neatcore.champion import Champion
from neatcore.history import History
from neatcore.methods import DEFAULT_METHOD
from neatcore.network.network import Network
from neatcore.resolve import Given, resolve_variant
from neatcore.result import RunResult
from neatcore.run import Run
from neatcore.spec import RunPlan
from neatcore.tasks import Context, Task, find_task
from neatcore.tasks.function import FunctionTask


@dataclass(frozen=True)
class Evolved:
    """How an evolution ended."""

    champion: Champion = field(repr=False)
    """Save it with `model_dump_json()`."""
    network: Network = field(repr=False)
    """The champion, as the fitness function saw it."""
    fitness: float | None
    solved: bool
    evaluations: int
    result: RunResult = field(repr=False)
    history: History = field(repr=False)


def plan_for(
    task: type[Task], name: str, method: str, seed: int, values: Mapping[str, Any]
) -> RunPlan:
    """The plan of one run. `values` are settings and options; a `SpecError` lists their faults."""
    given = {key: Given(value, (key,)) for key, value in {"method": method, **values}.items()}
    method, settings, options = resolve_variant(task, given)
    return RunPlan(
        task=name, variant=method, method=method, settings=settings, options=options, seed=seed
    )


def evolve(
    fitness: Callable[[Network], float] | type[Task] | str | Path,
    inputs: int | Sequence[str] | None = None,
    outputs: int | Sequence[str] | None = None,
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 1,
    threads: int = 1,
    **values: Any,
) -> Evolved:
    """Evolve a network for `fitness`, which takes a network and returns a number.

    `inputs` and `outputs` are counts or names. Other keywords are any of the `Settings`, and:

    - `goal`: stop when this fitness is reached;
    - `minimise`: lower fitness is better;
    - `noisy`: the same network can score differently, so champions are scored repeatedly;
    - `memory`: networks are recurrent, and remember from one activation to the next;
    - `unbounded`: outputs are plain sums instead of lying between 0 and 1.

    In place of a function, give a task's class or its name, such as `"gym:CartPole-v1"` or the
    path of a table, with its options as keywords. Such a task may use `threads` cores.
    """
    if isinstance(fitness, str | Path):
        kind, name = find_task(str(fitness)), str(fitness)
    elif isinstance(fitness, type) and issubclass(fitness, Task):
        kind, name = fitness, fitness.__name__
    elif callable(fitness) and not isinstance(fitness, type):
        kind, name = FunctionTask.of(fitness), "function"
    else:
        raise TypeError(f"Expected a function, a task or a task's name, not {fitness!r}.")
    sides = {"inputs": inputs, "outputs": outputs}
    values |= {side: value for side, value in sides.items() if value is not None}
    plan = plan_for(kind, name, method, seed, values)
    task = kind(kind.Options(**plan.options), Context(name, seed, threads=threads))
    with closing(Run(plan, task=task)) as run:
        history = run.advance()
        result, champion = run.result(), run.champion
    return Evolved(
        champion=champion,
        network=run.network(),
        fitness=result.fitness,
        solved=result.solved,
        evaluations=result.evaluations,
        result=result,
        history=history,
    )
