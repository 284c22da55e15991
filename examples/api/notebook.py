"""Drive a running lab through its API. Each `# %%` starts a cell of a notebook.

    pip install requests
    NEATLAB_TOKEN=$(neatlab token) python examples/api/notebook.py

NEATLAB_URL says where the lab is, and NEATLAB_TASK picks another task, such as one of your own.
"""

# %% Connect
import os
import time
from pathlib import Path
from typing import Any

import requests

LAB = os.environ.get("NEATLAB_URL", "http://127.0.0.1:8000").rstrip("/")
session = requests.Session()
session.headers["Authorization"] = f"Bearer {os.environ['NEATLAB_TOKEN']}"


def call(method: str, path: str, **arguments: Any) -> requests.Response:
    response = session.request(method, f"{LAB}/api{path}", **arguments)
    if not response.ok:
        raise RuntimeError(f"{response.status_code}: {response.text}")
    return response


# %% Compare two population sizes over five seeds
spec = {
    "task": os.environ.get("NEATLAB_TASK", "xor"),
    "name": "From a notebook",
    "sweep": {"population_size": [50, 150]},
    "runs": 5,
}
experiment = call("POST", "/experiments", json=spec).json()
path = f"/experiments/{experiment['id']}"
print("Watch it at", experiment["url"])
while call("GET", path).json()["is_active"]:
    time.sleep(0.5)

# %% Read the results. `pandas.DataFrame(runs)` makes a table of them.
runs = call("GET", f"{path}/runs").json()["items"]
print(sum(run["solved"] for run in runs), "of", len(runs), "runs solved it.")
for comparison in call("GET", f"{path}/statistics").json()["comparisons"]:
    print(comparison["sentence"])

# %% Try the smallest champion that solved it, and keep it as a file with no dependencies
finished = [run for run in runs if run["status"] == "finished"]
best = min(finished, key=lambda run: (not run["solved"], run["links"]))
question = {"observations": [[0, 1], [1, 1]]}
print(call("POST", f"/runs/{best['id']}/predict", json=question).json())
Path("champion.py").write_bytes(call("GET", f"/runs/{best['id']}/files/champion.py").content)
