"""The engine beside neat-python and radiate, on one core, in CPU time.

They run at the same time and take turns on that core, so that all meet the same spells of a shared
processor's speed.

python benchmarks/speed.py           what `make bench` runs; uv installs each peer apart
python benchmarks/speed.py --alone   ours only
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from peers.workloads import TABLE, WORKS, XOR, Measure, Work, fitness_on, repeated
from threadpoolctl import threadpool_limits

import neatcore

PEERS = {"neat-python": "with_neat_python.py", "radiate": "with_radiate.py"}
SECONDS_TO_SOLVE = {"double-pole": 0.04, "double-pole-no-velocity": 0.15}
FIRST_SEED, SEEDS_TO_SOLVE = 5001, 300


def evolve(work: Work, seed: int) -> neatcore.History:
    settings = {
        "method": "neat",
        "seed": seed,
        "population_size": work.population,
        "max_generations": work.generations,
        "target_species": 10,
        "stop_when_solved": False,
    }
    if work.task == "function":
        return neatcore.evolve(lambda net: fitness_on(XOR, net.activate), 2, 1, **settings).history
    if work.task == "table":
        return neatcore.evolve("noisy-xor", inputs=20, **settings).history
    return neatcore.evolve(work.task, **settings).history


def ours(work: Work, seed: int) -> Measure:
    started = time.process_time()
    rows = evolve(work, seed).generations
    seconds = time.process_time() - started
    each = {"double-pole": rows["mean"], "table": len(TABLE)}.get(work.task, 1)
    return Measure((rows["population"] * each).sum(), seconds, rows["mean_links"][-1])


def start_peer(name: str, work: Work) -> subprocess.Popen[str]:
    script = Path(__file__).parent / "peers" / PEERS[name]
    command = [sys.executable, "-m", "uv", "run", "--quiet", "--script", script]
    return subprocess.Popen([*command, str(WORKS.index(work))], stdout=subprocess.PIPE, text=True)


def row(work: Work, peers: Iterable[str]) -> str:
    ours(work._replace(generations=2), 0)
    running, seeds = [start_peer(name, work) for name in peers], count(FIRST_SEED)
    mine = repeated(lambda: ours(work, next(seeds)))
    speed = mine.units / mine.seconds
    cells = [work.title, f"{speed:,.0f} ({mine.size:.0f} links)"]
    for peer in running:
        if printed := peer.communicate()[0]:
            theirs = Measure(*json.loads(printed))
            rate = theirs.units / theirs.seconds
            cells += [f"{rate:,.0f} ({theirs.size:.0f})", f"{speed / rate:,.1f} ×"]
        else:
            cells += ["not run", ""]
    return f"| {' | '.join(cells)} | {work.target:g} × |"


def seconds_per_solved_run(task: str) -> float:
    started, seeds = time.process_time(), range(FIRST_SEED, FIRST_SEED + SEEDS_TO_SOLVE)
    solved = sum(neatcore.evolve(task, seed=seed).solved for seed in seeds)
    return (time.process_time() - started) / solved


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--alone", action="store_true")
    peers = [] if parser.parse_args().alone else list(PEERS)
    neatcore.warm_up()
    threadpool_limits(1)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    columns = ["Work", "NEAT Lab", *(c for name in peers for c in (name, "Ratio")), "Target"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for work in WORKS:
        print(row(work, peers), flush=True)
    print("\nThe target is a multiple of neat-python's speed.\n")
    for task, target in SECONDS_TO_SOLVE.items():
        print(f"{task}: {seconds_per_solved_run(task):.3f} s per solved run; target {target} s")


if __name__ == "__main__":
    main()
