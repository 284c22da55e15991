"""Tasks for commands to name: a plain function, and one that misbehaves on chosen seeds."""

import os
import signal
import time

import numpy as np

from neatcore.tasks import Scores
from neatcore.tasks.xor import Xor

NAME = f"{__name__}:Unruly"
RAISES, DIES, DAWDLES = 102, 202, 302


class Unruly(Xor):
    def evaluate(self, networks, seed):
        print("Chatter from the task")
        if self.context.seed == RAISES:
            raise ZeroDivisionError("the task broke")
        if self.context.seed == DIES:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.context.seed == DAWDLES:
            time.sleep(0.25)
            return Scores(np.zeros(len(networks)), np.zeros(len(networks), bool))
        return super().evaluate(networks, seed)


def first_output(network):
    return network.activate([0.5, -1.0])[0]
