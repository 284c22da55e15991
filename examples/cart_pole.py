"""Evolve a controller for a Gymnasium environment, then let it play. Needs the `gym` extra."""

import gymnasium

import neatcore

champion = neatcore.evolve("gym:CartPole-v1").champion

environment = gymnasium.make("CartPole-v1")
observation, _ = environment.reset(seed=0)
steps, over = 0, False
while not over:
    observation, _, terminated, truncated, _ = environment.step(champion.predict(observation))
    steps, over = steps + 1, terminated or truncated
print(f"Balanced for {steps} steps")
