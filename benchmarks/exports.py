"""The memory that a real lab needs to send a long history, and how long it takes.

    python -m benchmarks.exports [GENERATIONS]

One short run is evolved, and its last generation is stored again until there are a million. Memory
is the rise in the peak size of the server's process, as Linux reports it.
"""

import re
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request

from tests.lab import Lab, open_url

FILES = ["generations.csv", "species.csv", "archive.zip"]
SETTINGS = {"max_generations": 100, "stop_when_solved": False, "target_species": 10}
LENGTHEN = """
from django.db import transaction
from webapp.experiments.bulk import insert_rows
from webapp.experiments.models import Generation
last = Generation.objects.values().last()
numbers = range(last["generation"] + 1, {generations} + 1)
rows = (tuple((last | dict(generation=number)).values()) for number in numbers)
with transaction.atomic():
    insert_rows(Generation, list(last), rows)
print(last["species"])
"""


def megabytes(process: int, name: str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(rf"{name}:\s+(\d+)", status)[0]) / 1024


def download(lab: Lab, experiment: int, name: str) -> int:
    url = f"{lab.url}/api/experiments/{experiment}/files/{name}"
    with open_url(Request(url, headers={"Authorization": f"Bearer {lab.token}"})) as response:
        return sum(map(len, iter(lambda: response.read(2**20), b"")))


def main(generations: int = 1_000_000) -> None:
    with tempfile.TemporaryDirectory() as scratch, Lab(Path(scratch) / "data") as lab:
        experiment = lab.launch({"task": "xor", "method": "neat", "settings": SETTINGS})
        lab.wait(experiment)
        species = lab.shell(LENGTHEN.format(generations=generations))
        print(f"{generations:,} generations of {species} species")
        print(f"{'':18}{'size (MB)':>10}{'seconds':>9}{'extra memory (MB)':>19}")
        before = megabytes(lab.process.pid, "VmRSS")
        for name in FILES:
            began = time.perf_counter()
            size = download(lab, experiment, name) / 1e6
            extra = megabytes(lab.process.pid, "VmHWM") - before
            print(f"{name:18}{size:10.0f}{time.perf_counter() - began:9.1f}{extra:19.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
