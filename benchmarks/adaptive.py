"""The default method's evaluations, on seeds that played no part in tuning it.

python benchmarks/adaptive.py records       the tasks that have published records
python benchmarks/adaptive.py generality    harder tasks, beside method `neat`
python benchmarks/adaptive.py ingredients   each ingredient switched off in turn
python benchmarks/adaptive.py fitting       those that matter to a precise fit, likewise
"""

import argparse
from collections.abc import Iterable
from statistics import fmean, geometric_mean, median
from typing import Any

import numpy as np

import neatcore

FIRST_SEED = 10_001
Problem = tuple[str, dict[str, Any]]

RECORDS: dict[str, Problem] = {
    "XOR": ("xor", {}),
    "Double pole, 1°": ("double-pole", {}),
    "Double pole, 4.5°": ("double-pole", {"start_angle": 4.5}),
    "No velocities, 1°": ("double-pole-no-velocity", {}),
    "No velocities, 4.5°": ("double-pole-no-velocity", {"start_angle": 4.5}),
}
NOISY_XOR: Problem = ("noisy-xor", {"inputs": 20})
HARDER: dict[str, Problem] = {
    "Spirals": ("spirals", {}),
    **{f"MONK's {number}": ("monks", {"problem": number}) for number in (1, 2, 3)},
    "4-bit parity": ("parity", {}),
    "6-multiplexer": ("multiplexer", {}),
    "11-multiplexer": ("multiplexer", {"address_bits": 3}),
}
SWITCHES: list[dict[str, Any]] = [
    {"weight_search_share": 0},
    {"add_unit_rate": 0},
    {"gaussian_unit_rate": 0},
    {"restart_rate": 0},
    {"later_search_step": 1},
    {"last_chance_factor": 1},
    {"population_growth": 1},
    {"weight_power_span": 1},
    {"initial_bias_links": True},
    {"initial_self_links": False},
    {"hidden_activation": "sigmoid", "output_activation": "sigmoid"},
]
TABLE_SWITCHES: list[dict[str, Any]] = [
    {"gradient_passes": 0},
    {"add_unit_rate": 0},
    {"weight_decay": 0},
    {"link_cost": 0},
]
FITTING_SWITCHES: list[dict[str, Any]] = [
    {"last_chance_factor": 1},
    {"population_growth": 1},
    {"last_chance_factor": 1, "population_growth": 1},
]


def results(
    problem: Problem, runs: int, method: str = "adaptive", folds: int | None = None, **settings: Any
) -> list[Any]:
    task, options = problem
    spec = {"task": task, "options": options, "method": method, "settings": settings}
    plans = neatcore.Spec.parse(spec | {"runs": runs, "folds": folds, "seed": FIRST_SEED}).plans()
    return [outcome.result for outcome in neatcore.run_batch(plans)]


def line(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def solved(runs: list[Any]) -> str:
    return f"{sum(run.solved for run in runs)} of {len(runs)}"


def mean(values: Iterable[float | None], form: str = ",.0f") -> str:
    known = [value for value in values if value is not None]
    return format(fmean(known), form) if known else ""


def selection_line(title: str, **settings: Any) -> None:
    runs = results(NOISY_XOR, 10, folds=10, **settings)
    accuracy = mean((run.test_score for run in runs), ".3f")
    exact = mean((run.inputs_used == ["x1", "x2"] for run in runs), ".0%")
    line(title, accuracy, exact, mean(run.evaluations for run in runs))


def records() -> None:
    head("Task", "Solved", "Mean evaluations", "Median", "Success tests", "Generalisation")
    for title, problem in RECORDS.items():
        runs = results(problem, 100)
        spent = [run.evaluations for run in runs]
        tests = mean((run.success_tests for run in runs), ".1f")
        starts = mean(run.details.get("generalisation") for run in runs)
        line(title, solved(runs), mean(spent), f"{median(spent):,.0f}", tests, starts)
    head("Task", "Test accuracy", "Exactly the two inputs", "Mean evaluations")
    selection_line("XOR, 2 of 20")


def generality() -> None:
    head("Task", "Method", "Solved", "Mean evaluations", "Mean fitness", "Test accuracy")
    for title, problem in HARDER.items():
        for method in ("adaptive", "neat"):
            runs = results(problem, 30, method, max_evaluations=50_000)
            spent, fitness = mean(r.evaluations for r in runs), mean(r.fitness for r in runs)
            accuracy = mean((run.test_score for run in runs), ".3f")
            line(title, f"`{method}`", solved(runs), spent, fitness, accuracy)


def label(switch: dict[str, Any]) -> str:
    return ", ".join(f"`{name}={str(value).lower()}`" for name, value in switch.items()) or "None"


def ingredients() -> None:
    budgets = {"XOR": 10_000, "Double pole, 4.5°": 10_000, "No velocities, 1°": 5000}
    budgets["6-multiplexer"] = 50_000
    head("Change", *budgets)
    for switch in [{}, *SWITCHES]:
        cells = []
        for title, budget in budgets.items():
            runs = results((RECORDS | HARDER)[title], 40, max_evaluations=budget, **switch)
            failed = sum(not run.solved for run in runs)
            cells.append(mean(run.evaluations for run in runs) + f" ({failed})" * bool(failed))
        line(label(switch), *cells)
    head("Change", "Test accuracy", "Exactly the two inputs", "Mean evaluations")
    for switch in [{}, *TABLE_SWITCHES]:
        selection_line(label(switch), **switch)


def fitting() -> None:
    rows = np.random.default_rng(0).uniform(-1, 1, (80, 2))

    def error(network: neatcore.Network) -> float:
        return float(((network.activate_rows(rows)[:, 0] - rows.prod(axis=1)) ** 2).mean())

    head("Change", "Mean squared error")
    for switch in [{}, *FITTING_SWITCHES]:
        values = {"minimise": True, "unbounded": True, "max_evaluations": 20_000, **switch}
        runs = [neatcore.evolve(error, 2, 1, seed=FIRST_SEED + n, **values) for n in range(40)]
        line(label(switch), f"{geometric_mean(error(run.network) for run in runs):.4f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (records, generality, ingredients, fitting)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
