"""Gymnasium: how many seeds reach the reward threshold, and the share of time in the environment.

python benchmarks/environments.py                           three environments, five seeds each
python benchmarks/environments.py CartPole-v1 --runs 1      a quick look
python benchmarks/environments.py --share                   the share of time alone
"""

import argparse
import os
import signal
import statistics
from collections import Counter
from types import FrameType
from typing import Any

import neatcore
from neatcore.cli.request import parse_assignment

ENVIRONMENTS = ["CartPole-v1", "Acrobot-v1", "LunarLander-v3"]


def plans_for(environment: str, given: argparse.Namespace, **settings: Any) -> list[Any]:
    spec = {"task": f"gym:{environment}", "settings": dict(given.set) | settings}
    spec |= {"method": given.method, "runs": given.runs, "seed": given.seed}
    return neatcore.Spec.parse(spec).plans()


def share_inside(plan: neatcore.RunPlan, seconds: float) -> float:
    """By sampling the stack: a timer around each step would cost as much as all our own work."""
    run, samples = neatcore.Run(plan), Counter[bool]()
    run.advance(generations=1)

    def sample(_: int, frame: FrameType | None) -> None:
        while frame and not frame.f_globals["__name__"].startswith("gymnasium."):
            frame = frame.f_back
        samples[frame is not None] += 1

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    run.advance(seconds)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return samples[True] / samples.total()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("environments", nargs="*", default=ENVIRONMENTS)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--method", default=neatcore.DEFAULT_METHOD)
    parser.add_argument("--set", action="append", default=[], type=parse_assignment)
    parser.add_argument("--cores", type=int, default=os.cpu_count(), help="for each run")
    parser.add_argument("--minutes", type=float, default=10, help="after which a run is stopped")
    parser.add_argument("--share", action="store_true")
    given = parser.parse_args()
    neatcore.warm_up()

    for environment in given.environments:
        share = share_inside(plans_for(environment, given, stop_when_solved=False)[0], 10)
        print(f"{environment}: {share:.0%} of the time is spent inside it", flush=True)
        if given.share:
            continue
        results = []
        for plan in plans_for(environment, given):
            run = neatcore.Run(plan, threads=given.cores)
            run.advance(60 * given.minutes)
            results.append(result := run.result())
            print(
                f"  seed {plan.seed}: {'solved' if result.solved else 'not solved'}, return "
                f"{result.test_score:.1f}, {result.evaluations:,} evaluations, "
                f"{result.seconds:.1f} s",
                flush=True,
            )
        reached = sum(r.solved and r.test_score >= r.details["goal"] for r in results)
        seconds = statistics.median(result.seconds for result in results)
        print(f"  {reached} of {len(results)} reach the threshold; median {seconds:.1f} s")


if __name__ == "__main__":
    main()
