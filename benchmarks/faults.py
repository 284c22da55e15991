"""Random faults on a real lab. Afterwards every run must equal an undisturbed one.

python -m benchmarks.faults [--shared] [--faults 200] [--runs 1000] [--seed 1]
"""

import random
import sys
import time
from collections import defaultdict

import neatcore
from benchmarks.real_lab import arguments, real_lab
from tests.faults.stack import FAULTS, SERVER_FAULTS, Stack
from tests.undisturbed import differences, stored, undisturbed

# With the brake on, a run lasts 3 s, so that it has a checkpoint for a fault to meet.
SETTINGS = {"max_generations": 60, "population_size": 30, "stop_when_solved": False}
METHODS = ["neat", neatcore.DEFAULT_METHOD]


def launch(lab: Stack, method: str, first_seed: int, runs: int) -> int:
    spec = {"task": "braked-xor", "method": method, "settings": SETTINGS}
    return lab.launch(spec | {"seed": first_seed, "runs": runs})


def cancel_and_delete(lab: Stack) -> None:
    """Short runs commit all the time, so both calls race with some commit."""
    for method, action in (("POST", "/cancel"), ("DELETE", "")):
        experiment = lab.launch({"task": "xor", "method": "neat", "runs": 500})
        begun = f"SELECT id FROM experiments_run WHERE experiment_id = {experiment} AND solved"
        lab.until(lambda: lab.sql(begun))  # noqa: B023
        lab.api(method, f"/api/experiments/{experiment}{action}")


def main() -> None:
    options = arguments(__doc__, faults=200, runs=1000, seed=1)
    chance = random.Random(options.seed)
    kinds = [*FAULTS, "cancel_and_delete", *(SERVER_FAULTS if options.shared else [])]
    each = options.runs // options.faults
    waits = defaultdict(list)
    with real_lab(options) as lab:
        experiments = []
        for number in range(options.faults):
            lab.wait_until_all_are_ready()
            lab.brake.touch()
            experiments.append(launch(lab, chance.choice(METHODS), number * each, each))
            lab.wait_until_all_work()
            time.sleep(chance.uniform(0, 3))
            kind, began = chance.choice(kinds), time.monotonic()
            cancel_and_delete(lab) if kind == "cancel_and_delete" else getattr(lab, kind)()
            lab.brake.unlink()
            lab.wait(experiments[-1])
            waits[kind].append(time.monotonic() - began)
            print(f"{number + 1:4} {kind:20} {waits[kind][-1]:5.1f} s", file=sys.stderr)

        ids = ", ".join(map(str, experiments))
        runs = lab.sql(
            "SELECT run.id, method, seed FROM experiments_run run JOIN experiments_variant variant "
            f"ON variant.id = variant_id WHERE run.experiment_id IN ({ids})"
        )
        wrong = 0
        for run, method, seed in runs:
            [plan] = neatcore.Spec(task="xor", method=method, settings=SETTINGS, seed=seed).plans()
            if parts := differences(stored(lab.sql, run), undisturbed(plan)):
                wrong += 1
                print(f"Run {run} differs in {', '.join(parts)}. {lab.value('error', run)}")

    print("Seconds from a fault until every run that it met had finished:")
    for kind, seconds in sorted(waits.items()):
        print(f"  {kind:20} {len(seconds):3} times, at most {max(seconds):.1f}")
    print(f"{len(runs) - wrong:,} of {each * options.faults:,} runs equal the undisturbed ones.")
    sys.exit(len(runs) - wrong != each * options.faults)


if __name__ == "__main__":
    main()
