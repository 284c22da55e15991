"""How much of the engine's speed the lab keeps. It needs Chromium.

python -m benchmarks.lab_speed [--shared] [--workers 2] [--seconds 10]
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neatcore
from benchmarks.real_lab import ENDLESS, arguments, real_lab
from tests.browser.session import signed_in_page
from tests.lab import Lab, open_url

LONG_RUNS = {"double-pole": {}, "noisy-xor": {"samples": 630, "inputs": 20}}


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def report(what: str, seconds: list[float]) -> None:
    print(
        f"{what}: {statistics.median(seconds):.2f} s (worst of {len(seconds)}: {max(seconds):.2f})"
    )


def start_up(lab: Lab) -> float:
    """Seconds until it has sent its first page."""
    lab.stop()
    return timed(lambda: open_url(lab.start().url).read())


def first_start() -> None:
    """With no database and no compiled kernels. Only Linux takes XDG_CACHE_HOME."""
    with tempfile.TemporaryDirectory() as scratch:
        began = time.perf_counter()
        with Lab(Path(scratch, "data"), XDG_CACHE_HOME=scratch) as lab:
            open_url(lab.url).read()
            print(f"The very first start answers: {time.perf_counter() - began:.1f} s")
            lab.until(lambda: "Compiling the engine" in lab.output())
            seconds = timed(lambda: lab.until(lambda: "engine is compiled" in lab.output()))
            print(f"Its cold compile: {seconds:.1f} s")


def in_the_browser(lab: Lab) -> None:
    with signed_in_page(lab) as page:

        def launch(query: str, done: Callable[[], object]) -> float:
            page.goto(f"{lab.url}/launch?{query}", wait_until="networkidle")
            return timed(lambda: (page.get_by_role("button", name="Launch").click(), done()))

        def all_finished() -> None:
            page.wait_for_url("**/experiments/*")
            lab.wait(int(page.url.rpartition("/")[2]))

        chart = page.locator(".js-plotly-plot .trace").first
        report(
            "Launch to first chart",
            [launch("task=xor", lambda: chart.wait_for(state="attached")) for _ in range(5)],
        )
        report("100 XOR runs", [launch("task=xor&runs=100", all_finished) for _ in range(3)])


def share_of_speed(lab: Lab, task: str, method: str, seconds: float) -> float:
    """The engine's time alone, over the time from launch to finish of the same run in the lab."""
    spec: dict[str, Any] = {"task": task, "method": method, "options": LONG_RUNS[task]}
    alone = neatcore.Run(neatcore.Spec(**spec, settings=ENDLESS).plans()[0])
    alone.advance(seconds)
    spec["settings"] = ENDLESS | {"max_generations": alone.generation}
    return alone.seconds / timed(lambda: lab.wait(lab.launch(spec)))


def behind_a_backlog(lab: Lab) -> None:
    backlog = {"task": "double-pole", "runs": 6600, "settings": ENDLESS}
    report("Launching 6,600 runs", [timed(lambda: lab.launch(backlog))])
    token = lab.new_member("newcomer")

    def start_one() -> None:
        experiment = lab.launch({"task": "xor"}, token)
        begun = f"SELECT started_at FROM experiments_run WHERE experiment_id = {experiment}"
        lab.until(lambda: lab.sql(begun)[0][0])

    report("Another person's wait behind them", [timed(start_one) for _ in range(5)])


def main() -> None:
    options = arguments(__doc__, seconds=10.0)
    first_start()
    neatcore.warm_up()
    with real_lab(options) as lab:
        report("neatlab serve answers", [start_up(lab) for _ in range(3)])
        lab.wait_for_workers()
        in_the_browser(lab)
        for task in LONG_RUNS:
            for method in dict.fromkeys([neatcore.DEFAULT_METHOD, "neat"]):
                shares = [share_of_speed(lab, task, method, options.seconds) for _ in range(3)]
                kept = f"{statistics.median(shares):.0%} (worst of 3: {min(shares):.0%})"
                print(f"Speed kept by a long {task} run with {method}: {kept}")
        behind_a_backlog(lab)


if __name__ == "__main__":
    main()
