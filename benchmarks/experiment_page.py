"""How soon the page of a 6,600-run experiment is usable, in a real browser on a real lab.

    python -m benchmarks.experiment_page

The experiment is the `initial-topology` reproduction. To save an hour of evolution, one run of each
of its 66 variants is evolved and its result stands for all 100, so the page reads as much as it
would after the real thing.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import django
from playwright.sync_api import Page

from tests.browser.session import signed_in_page
from tests.lab import Lab

VISITS = 5


def store_experiment(folder: Path) -> int:
    os.environ.update(NEATLAB_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="webapp.site.settings")
    django.setup()
    import neatcore
    from webapp.accounts.models import User
    from webapp.experiments import services
    from webapp.experiments.models import Status
    from webapp.site.schema import migrate

    migrate()
    experiment = services.reproduce(User.objects.create_user("student"), "initial-topology")
    variants = list(experiment.variants.all())
    outcomes = neatcore.run_batch([variant.runs.earliest("pk").plan() for variant in variants])
    for variant, outcome in zip(variants, outcomes, strict=True):
        result = outcome.result.model_dump(mode="json", exclude={"variant", "seed", "fold"})
        variant.runs.update(status=Status.FINISHED, **result)
    return experiment.pk


def visit(page: Page, url: str, origin: str = "about:blank") -> tuple[float, float, float]:
    """Seconds until the tables can be read, the first chart is drawn, and all of them are."""
    page.goto(origin)
    began = time.perf_counter()
    page.goto(url, wait_until="domcontentloaded")
    tables = time.perf_counter()
    page.wait_for_selector(".js-plotly-plot", state="attached")
    first = time.perf_counter()
    page.wait_for_selector("[data-chart=inputs] .js-plotly-plot", state="attached")
    return tables - began, first - began, time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "data"
        experiment = store_experiment(folder)
        with Lab(folder) as lab, signed_in_page(lab) as page:
            lab.wait_for_workers()
            url = f"{lab.url}/experiments/{experiment}"
            visits = {
                "First visit after a start": [visit(page, url)],
                "From a blank page": [visit(page, url) for _ in range(VISITS)],
                "From the lab's list": [visit(page, url, "/experiments") for _ in range(VISITS)],
            }
    print(f"{'Seconds until':32}{'tables':>8}{'a chart':>9}{'all charts':>12}")
    for name, times in visits.items():
        tables, first, last = map(statistics.median, zip(*times, strict=True))
        print(f"{name:32}{tables:8.2f}{first:9.2f}{last:12.2f}")


if __name__ == "__main__":
    main()
