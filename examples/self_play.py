"""Own the loop with ask and tell: networks learn a game by playing each other.

Two ice-cream sellers see where today's crowd is and each pick a spot on the beach. People go to
the nearer one. No seller is told the answer, which is to stand in the middle of the crowd.
"""

import numpy as np

import neatcore

random = np.random.default_rng(1)
search = neatcore.Search.create(["crowd"], ["spot"], noisy=True, unbounded=True)

while search.evaluations < 3000:
    sellers = search.ask()
    crowds = random.random(100)
    spots = sellers.activate_rows(crowds[:, None])[:, :, 0]  # by seller and day
    own, rival = spots[:, None], spots[None, :]  # everyone plays everyone
    lead = np.sign(rival - own) * ((own + rival) / 2 - crowds)
    search.tell(np.clip(0.5 + lead, 0, 1).mean(axis=(1, 2)))  # each seller's share of customers

print(f"With the crowd at 0.7, the best seller stands at {search.best.predict([0.7])[0]:.1f}")
