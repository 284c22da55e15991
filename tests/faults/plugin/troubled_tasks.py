"""Tasks for the fault tests, registered as any package registers its own."""

import os
import time
from pathlib import Path

from neatcore.tasks.xor import Xor


class BrakedXor(Xor):
    """XOR, but slow while a file exists, so that a fault finds it running on any machine."""

    def evaluate(self, networks, seed):
        if Path(os.environ["BRAKE_FILE"]).exists():
            time.sleep(0.05)
        return super().evaluate(networks, seed)


class HangingXor(Xor):
    """XOR, until it hangs in its fourth generation."""

    calls = 0

    def evaluate(self, networks, seed):
        self.calls += 1
        if self.calls == 4:
            time.sleep(3600)
        return super().evaluate(networks, seed)
