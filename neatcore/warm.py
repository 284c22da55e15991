"""Compiling every kernel ahead of the first run."""

import numpy as np

from neatcore.kernel_cache import mark_warm
from neatcore.run import Run
from neatcore.spec import Spec


def warm_up() -> None:
    """Compile the kernels, or load them from the cache, by using each one briefly."""
    for task in ("xor", "double-pole", "spirals"):
        spec = Spec(task=task, method="neat", settings={"population_size": 4, "max_generations": 2})
        run = Run(spec.plans()[0])
        run.advance()
        network = run.champion.network()
        network.activate(np.zeros(len(run.task.interface.sensors)))
        run.task.replay(network)
        if run.task.traits.supervised:
            run.task.gradient(network)
    mark_warm()
