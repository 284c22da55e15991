"""Own the loop with ask and tell: networks learn a game by challenging the title holder.

Two ice-cream sellers see where today's crowd is and each pick a spot on the beach. People go to
the nearer one. No seller is told the answer, which is to stand in the middle of the crowd.
"""

import numpy as np

import neatcore

random = np.random.default_rng(1)
search = neatcore.Search.create(["crowd"], ["spot"], noisy=True, unbounded=True)
holder = None

while search.evaluations < 5000:
    sellers, crowds = search.ask(), random.random((200, 1))
    holder = holder or sellers[0]
    spots, rival = sellers.activate_rows(crowds), holder.activate_rows(crowds)
    lead = np.sign(rival - spots) * ((spots + rival) / 2 - crowds)  # by seller and day
    shares = np.clip(0.5 + lead, 0, 1).mean(axis=(1, 2))  # of the customers
    search.tell(shares)
    if shares.max() > 0.5:
        holder = sellers[shares.argmax()]

print(f"With the crowd at 0.7, the best seller stands at {holder.activate([0.7])[0]:.2f}")
