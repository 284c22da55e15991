"""Evolve a network for a function of your own: here, exclusive or."""

import neatcore

CASES = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}


def error(network: neatcore.Network) -> float:
    return sum((network.activate(bits)[0] - wanted) ** 2 for bits, wanted in CASES.items())


evolved = neatcore.evolve(error, inputs=2, outputs=1, minimise=True, goal=0.05)
print([round(evolved.network.activate(bits)[0]) for bits in CASES])
