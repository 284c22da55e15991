"""Compiling every kernel ahead of the first run."""

import numpy as np

from neatcore.kernel_cache import mark_warm
from neatcore.run import Run
from neatcore.spec import Spec
from neatcore.tasks.gym.policy import act, new_lanes


def warm_up() -> None:
    """Compile the kernels, or load them from the cache, by using each one briefly."""
    for task in ("xor", "double-pole", "spirals"):
        spec = Spec(task=task, method="neat", settings={"population_size": 4, "max_generations": 2})
        run = Run(spec.plans()[0])
        run.advance()
        network, interface = run.champion.network(), run.task.interface
        network.activate(np.zeros(len(interface.sensors)))
        act(network.programs, new_lanes(1, interface, network.programs))
        run.task.replay(network)
        if run.task.traits.supervised:
            run.task.gradient(network)
    mark_warm()
