"""How the engine's cost follows cores, population, rows and links. Run it on an idle machine."""

import multiprocessing
import resource
import time
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

import neatcore

STEADY = {"target_species": 10, "stop_when_solved": False}
REPEATS = 3


def plans(task: str, method: str = "neat", runs: int = 1, **settings: Any) -> list[Any]:
    spec = {"task": task, "method": method, "runs": runs, "seed": 5001, "settings": settings}
    return neatcore.Spec.parse(spec).plans()


def one_run(plan: neatcore.RunPlan) -> Callable[[int], tuple[float, Any]]:
    def on(cores: int) -> tuple[float, Any]:
        run = neatcore.Run(plan, threads=cores)
        history = run.advance()
        return run.seconds, history.generations.tobytes()

    return on


def many_runs(cores: int) -> tuple[float, Any]:
    started = time.perf_counter()
    outcomes = neatcore.run_batch(plans("xor", runs=400), cores)
    return time.perf_counter() - started, [outcome.result.fitness for outcome in outcomes]


def two_copies(plan: neatcore.RunPlan) -> Callable[[int], tuple[float, Any]]:
    """Equal work that shares nothing: what the machine itself gains from its second core."""

    def on(cores: int) -> tuple[float, Any]:
        started = time.perf_counter()
        outcomes = neatcore.run_batch([plan, plan], cores)
        return time.perf_counter() - started, [outcome.result.fitness for outcome in outcomes]

    return on


def second_core() -> None:
    table = {"inputs": 50, "samples": 100_000, "stop_when_solved": False}
    poles = plans("double-pole", population_size=1000, max_generations=24, **STEADY)
    works = {
        "400 XOR runs": many_runs,
        "One table run, `neat`": one_run(plans("noisy-xor", max_generations=15, **table)[0]),
        "One table run, `adaptive`": one_run(
            plans("noisy-xor", "adaptive", max_evaluations=1500, **table)[0]
        ),
        "One pole run": one_run(poles[0]),
        "Two copies of that run": two_copies(poles[0]),
    }
    print("\n| Work | One core | Two cores | Gain | Same results |\n|---|---|---|---|---|")
    for title, work in works.items():
        trials = [(work(1), work(2)) for _ in range(REPEATS)]
        one, two = (min(seconds for seconds, _ in side) for side in zip(*trials, strict=True))
        same = all(first[1] == second[1] for first, second in trials)
        print(f"| {title} | {one:.2f} s | {two:.2f} s | {one / two:.2f} × | {same} |", flush=True)


def cost(plan: neatcore.RunPlan) -> tuple[float, float, float]:
    """Seconds per genome, mean links, and the process's peak memory in MB."""
    run = neatcore.Run(plan)
    links = run.advance().generations["mean_links"].mean()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return run.seconds / run.evaluations, links, peak


def sizes() -> None:
    print("| Population | µs per genome | Links | Peak memory |\n|---|---|---|---|")
    for size in (1000, 10_000, 100_000):
        [plan] = plans("xor", population_size=size, max_generations=20, **STEADY)
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            seconds, links, peak = fresh.apply(cost, [plan])
        print(f"| {size:,} | {seconds * 1e6:.2f} | {links:.0f} | {peak:.0f} MB |", flush=True)
    print("\n| Inputs | Rows | Links | ns per link and row |\n|---|---|---|---|")
    for inputs, hidden, rows in [
        (20, 0, 10_000),
        (20, 0, 100_000),
        (500, 0, 10_000),
        (500, 0, 100_000),
        (100, 10, 10_000),
        (100, 10, 100_000),
    ]:
        shape = {"inputs": inputs, "initial_hidden_nodes": hidden, "samples": rows * 10 // 9}
        seconds, links, _ = cost(plans("noisy-xor", max_generations=4, **shape, **STEADY)[0])
        print(f"| {inputs} | {rows:,} | {links:,.0f} | {seconds / links / rows * 1e9:.3f} |")


if __name__ == "__main__":
    neatcore.warm_up()
    threadpool_limits(1)
    sizes()  # First: a new process starts from its parent's peak memory.
    second_core()
