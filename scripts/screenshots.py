"""Retake the pictures in docs/images on a fresh lab: `python -m scripts.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page

from tests.browser.session import signed_in_page
from tests.lab import Lab

IMAGES = Path(__file__).parents[1] / "docs" / "images"
POLE_RUN = {"task": "double-pole", "method": "neat", "seed": 12}
SWEEP = "task=xor&method=neat&runs=30&sweep-1-key=population_size&sweep-1-value=50, 150, 450"


def take(page: Page, name: str, down_to: str) -> None:
    """The page from its top to the bottom of the element `down_to`."""
    box = page.locator(down_to).bounding_box()
    assert box
    clip = {"x": 0, "y": 0, "width": 1440, "height": box["y"] + box["height"] + 16}
    page.screenshot(path=IMAGES / f"{name}.png", full_page=True, clip=clip)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Lab(Path(scratch) / "data") as lab,
        signed_in_page(lab, reduced_motion="reduce") as page,
    ):
        lab.wait_for_workers()
        page.goto("/")
        take(page, "home", ".own")

        page.goto(f"/launch?{SWEEP}")
        take(page, "launch", "#advanced")

        lab.wait(lab.launch(POLE_RUN))
        page.goto("/runs/1")
        for chart in ("episode", "species", "size"):
            page.wait_for_selector(f"[data-chart={chart}] .js-line", state="attached")
        step = page.get_by_label("Step of the episode")
        step.fill("150")
        step.blur()
        page.evaluate("scrollTo(0, 0)")
        take(page, "run", "[data-chart=species]")


if __name__ == "__main__":
    main()
