"""Use the `neatlab` that is installed beside this Python, as a newcomer would."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

NEATLAB = str(Path(sys.executable).with_name("neatlab"))
os.environ.update(NEATLAB_DATA_DIR="data", DATABASE_URL="", REDIS_URL="")
browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())


def neatlab(*arguments: str) -> str:
    return subprocess.check_output([NEATLAB, *arguments], text=True).strip()


def api(url: str, token: str, body: Any = None) -> Any:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    return json.load(browser.open(Request(url, body and json.dumps(body).encode(), headers)))


def try_lab(link: str) -> None:
    base = "/".join(link.split("/")[:3])
    browser.open(link)
    token = neatlab("token")
    experiment = api(f"{base}/api/experiments", token, {"task": "xor", "runs": 2})["id"]
    deadline = time.monotonic() + 300
    while (status := api(f"{base}/api/experiments/{experiment}", token)["status"]) != "finished":
        assert time.monotonic() < deadline, f"The experiment is still {status}."
        time.sleep(0.5)
    home = browser.open(base).read().decode()
    assert "XOR" in home, "The home page does not show the experiment."
    files = re.findall(r'"(/static/[^"]+)"', home)
    assert files, "The home page links no stylesheet or script."
    for path in [*files, "/static/plotly/plotly.min.js"]:
        assert browser.open(base + path).read(), f"{path} is empty."


serve = [NEATLAB, "serve", "--port", "0", "--workers", "1", "--no-browser"]
with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
    try:
        try_lab(next(line.strip() for line in server.stdout or () if line.startswith("    http")))
    finally:
        server.send_signal(signal.SIGINT)
        server.communicate()
assert server.returncode == 0, f"Ctrl-C ended the lab with status {server.returncode}."
assert json.loads(neatlab("run", "xor", "--json"))["runs"][0]["solved"]
print("The installed lab and command line work.")
