"""A full lab under load: many runs stored, workers busy, and members' browsers polling on loopback.

python -m benchmarks.lab_load [--shared] [--stored 100000] [--browsers 30] [--runs 10000]
"""

import gzip
import json
import random
import subprocess
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, OpenerDirector, ProxyHandler, Request, build_opener

import numpy as np

from benchmarks.real_lab import ENDLESS, arguments, real_lab
from tests.lab import Lab

BATCH = 100
SHORT = {"task": "xor", "settings": {"max_generations": 5}}
# Copies a finished experiment, with its runs' generations, species and final champions.
FILL = """
from django.db import transaction
from django.db.models import Exists, OuterRef
from webapp.experiments.bulk import copy_run_rows
from webapp.experiments.models import *
model = Experiment.objects.get(pk={experiment})
variant, runs = model.variants.get(), list(model.runs.all())
later = Champion.objects.filter(run=OuterRef("run"), generation__gt=OuterRef("generation"))
Champion.objects.filter(Exists(later)).delete()
sources = [run.pk for run in runs]
for _ in range({copies}):
    with transaction.atomic():
        model.pk = variant.pk = None
        model.save()
        variant.experiment = model
        variant.save()
        for run in runs:
            run.pk, run.experiment, run.variant = None, model, variant
        for source, run in zip(sources, Run.objects.bulk_create(runs)):
            for table in (Generation, Species, Champion):
                copy_run_rows(table, source, run.pk)
"""
SIGN_IN_LINKS = """
from webapp.accounts.credentials import User, issue_sign_in_link
for number in range({members}):
    print(issue_sign_in_link(User.objects.get_or_create(username=f"member{{number}}")[0]))
"""


def signed_in(lab: Lab, link: str) -> OpenerDirector:
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    browser.open(lab.url + link).close()
    return browser


def browse(lab: Lab, browser: OpenerDirector, page: str, seconds: float) -> list[float]:
    """Open a page and poll its feed once a second. Returns each request's time; errors raise."""
    times = []

    def get(path: str) -> bytes:
        began = time.perf_counter()
        with browser.open(Request(lab.url + path, headers={"Accept-Encoding": "gzip"})) as answer:
            body = answer.read()
        times.append(time.perf_counter() - began)
        return gzip.decompress(body) if answer.headers["Content-Encoding"] else body

    time.sleep(random.uniform(0, 5))
    get(page or "/")
    cursor, deadline = "", time.monotonic() + seconds
    while time.monotonic() < deadline:
        cursor = json.loads(get(f"{page}/feed?cursor={quote(cursor)}"))["cursor"]
        time.sleep(1)
    return times


def polling(lab: Lab, browsers: int, seconds: float) -> None:
    links = lab.shell(SIGN_IN_LINKS.format(members=browsers)).split()
    members = [signed_in(lab, link) for link in links]
    busy = lab.launch({"task": "double-pole", "runs": 6600})
    long = lab.launch({"task": "double-pole", "settings": ENDLESS})
    [(run,)] = lab.sql(f"SELECT id FROM experiments_run WHERE experiment_id = {long}")
    pages = {"home": "", "live run": f"/runs/{run}", "6,600-run experiment": f"/experiments/{busy}"}
    names = [list(pages)[number % len(pages)] for number in range(browsers)]
    times = defaultdict(list)
    with ThreadPoolExecutor(browsers) as pool:
        visits = pool.map(lambda who, name: browse(lab, who, pages[name], seconds), members, names)
        for name, visit in zip(names, visits, strict=True):
            times[name] += visit
            times["all"] += visit
    for name, values in times.items():
        median, high = 1000 * np.percentile(values, [50, 95])
        print(f"{name}: {len(values)} requests, median {median:.0f} ms, 95th {high:.0f} ms")
    for experiment in (busy, long):
        lab.api("POST", f"/api/experiments/{experiment}/cancel")


def memory(lab: Lab, runs: int) -> None:
    """One worker's resident memory, after each fifth of the runs."""
    lab.stop()
    lab.workers = 1
    lab.start()
    for fifth in range(1, 6):
        lab.wait(lab.launch(SHORT | {"runs": runs // 5, "seed": fifth * runs}), 3600)
        [worker] = lab.children()
        kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(worker)]))
        print(f"Worker {worker} after {fifth * runs // 5:,} runs: {kilobytes / 1024:.1f} MB")


def main() -> None:
    options = arguments(__doc__, stored=100_000, browsers=30, seconds=60.0, runs=10_000)
    with real_lab(options) as lab:
        experiment = lab.launch({"task": "xor", "method": "neat", "runs": BATCH})
        lab.wait(experiment)
        lab.shell(FILL.format(experiment=experiment, copies=options.stored // BATCH - 1))
        print(f"{lab.sql('SELECT count(*) FROM experiments_run')[0][0]:,} runs are stored.")
        polling(lab, options.browsers, options.seconds)
        if options.runs:
            memory(lab, options.runs)


if __name__ == "__main__":
    main()
