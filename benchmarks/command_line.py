"""How fast `neatlab` starts, what a second core gives, and what many runs cost in memory.

    python -m benchmarks.command_line

Every figure is that of the whole command, start-up included, with the kernels already compiled.
"""

import json
import os
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple

from tests.lab import NEATLAB

STARTS = ["--help", "run xor", "run xor --runs 5 --jobs 1", "run xor --runs 5"]
NO_STOP = "--method neat --set stop_when_solved=false --set target_species=10"
PARALLEL = {
    "5,000 short XOR runs": "run xor --method neat --runs 5000",
    "8 long XOR runs": f"run xor {NO_STOP} --runs 8 --set max_generations=3000",
    "One run on a large table": f"run noisy-xor {NO_STOP} --set samples=100000 "
    "--set inputs=20 --set max_generations=250",
    "One double-pole run": f"run double-pole {NO_STOP} --set population_size=1000 "
    "--set max_generations=40",
}
MANY = "run noisy-xor --method fd-neat --set inputs=20 --set max_generations=5 --folds 10 --json"


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: bytes


def measure(line: str) -> Measurement:
    with tempfile.TemporaryFile() as output:
        began = time.perf_counter()
        process = subprocess.Popen(
            [*NEATLAB, *line.split()], stdout=output, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        if status:
            raise SystemExit(f"Failed: neatlab {line}")
        output.seek(0)
        return Measurement(seconds, usage.ru_maxrss / 1024, output.read())


def numbers(measurement: Measurement) -> list[dict]:
    return [run | {"seconds": None} for run in json.loads(measurement.output)["runs"]]


def main() -> None:
    measure("run xor")
    print("Seconds, median of 5")
    for line in STARTS:
        print(
            f"  neatlab {line:28}{statistics.median(measure(line).seconds for _ in range(5)):6.2f}"
        )

    # Before any large output is read here: a child's peak starts from its parent's size.
    print("Peak memory in MB, with --out")
    for seeds in (10, 660):
        with tempfile.TemporaryDirectory() as folder:
            peak = measure(f"{MANY} --runs {seeds} --out {folder}").megabytes
        print(f"  {f'{10 * seeds:,} runs':36}{peak:6.0f}")

    print(f"{'Seconds':36}{'1 core':>8}{'2 cores':>9}{'ratio':>7}  same results")
    for name, line in PARALLEL.items():
        one, two = (measure(f"{line} --json --jobs {jobs}") for jobs in (1, 2))
        times = f"{one.seconds:8.1f}{two.seconds:9.1f}{one.seconds / two.seconds:7.2f}"
        print(f"  {name:34}{times}  {'yes' if numbers(one) == numbers(two) else 'NO'}")


if __name__ == "__main__":
    main()
