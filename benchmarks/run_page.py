"""How soon the page of a 100,000-generation run is drawn, and how smooth it stays while live.

    python -m benchmarks.run_page [GENERATIONS]

A worker really evolves the run: XOR with ten species and no new nodes, so that generations stay
quick. It is then extended, and the page is watched while thousands of generations a second arrive.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from tests.browser.session import signed_in_page
from tests.lab import Lab

VISITS = 5
WATCH_SECONDS = 15
SETTINGS = {"stop_when_solved": False, "target_species": 10, "add_node_rate": 0}

WATCH = """seconds => new Promise(resolve => {
  const [began, frames] = [performance.now(), []];
  let before = began;
  requestAnimationFrame(function tick() {
    const now = performance.now();
    frames.push(now - before);
    before = now;
    if (now - began < 1000 * seconds) return requestAnimationFrame(tick);
    const polls = performance.getEntriesByType("resource").filter(r => r.name.includes("cursor="));
    resolve([frames, polls.map(poll => poll.duration)]);
  });
})"""


def visit(page: Page, url: str, origin: str = "about:blank") -> float:
    """Seconds until the fitness, species and size charts are all drawn.

    From a blank page, this private window must compile plotly.js again.
    """
    page.goto(origin)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    for chart in ("fitness", "species", "size"):
        page.wait_for_selector(f"[data-chart={chart}] .js-line", state="attached")
    return time.perf_counter() - began


def spread(milliseconds: list[float]) -> str:
    median, most = statistics.median(milliseconds), max(milliseconds)
    return f"{len(milliseconds)}, median {median:.0f} ms, longest {most:.0f} ms"


def main(generations: int = 100_000) -> None:
    spec = {
        "task": "xor",
        "method": "neat",
        "settings": SETTINGS | {"max_generations": generations},
    }
    with (
        tempfile.TemporaryDirectory() as scratch,
        Lab(Path(scratch) / "data") as lab,
        signed_in_page(lab) as page,
    ):
        lab.wait(lab.launch(spec))
        first, *later = [visit(page, "/runs/1") for _ in range(1 + VISITS)]
        print(f"A run of {generations:,} generations")
        print(f"Drawn on the first visit after a start: {first:.2f} s")
        print(f"Drawn from a blank page, median of {VISITS}: {statistics.median(later):.2f} s")
        later = [visit(page, "/runs/1", "/experiments") for _ in range(VISITS)]
        print(f"Drawn from the lab's list, median of {VISITS}: {statistics.median(later):.2f} s")

        lab.api("POST", "/api/runs/1/extend", {"generations": 5_000_000})
        print(f"Drawn while live: {visit(page, '/runs/1', '/experiments'):.2f} s")
        frames, polls = page.evaluate(WATCH, WATCH_SECONDS)
        print(f"Frames in {WATCH_SECONDS} s: {spread(frames)}")
        print(f"Polls: {spread(polls)}")
        print(f"Generations by then: {page.inner_text('#generations')}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
