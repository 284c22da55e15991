"""A task of your own, with an option.

From this folder, `neatlab run thermostat:Thermostat --set wanted=18` runs it. After
`pip install .` it is the task `thermostat`, in the launch form too.
"""

import random

from pydantic import Field

from neatcore import Network, Traits
from neatcore.tasks import FitnessTask, TaskOptions


class ThermostatOptions(TaskOptions):
    wanted: float = Field(
        20, ge=15, le=25, title="Wanted temperature", description="In degrees Celsius."
    )


class Thermostat(FitnessTask):
    title = "Thermostat"
    summary = "Keep a room at one temperature, whatever the weather."
    fitness_help = "The mean distance from the wanted temperature, in degrees."
    Options = ThermostatOptions
    declares = Traits(minimise=True, noisy=True)
    inputs = ["too cold by", "outside"]
    outputs = ["heating"]
    goal = 0.3

    def fitness(self, network: Network, seed: int) -> float:
        outside = random.Random(seed).uniform(-10, 10)
        room, distance = self.options.wanted, 0.0
        for _ in range(30):
            (heating,) = network.activate([self.options.wanted - room, outside / 10])
            room += 2 * heating - 0.05 * (room - outside)
            distance += abs(room - self.options.wanted)
        return distance / 30
