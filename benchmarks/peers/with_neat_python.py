# /// script
# dependencies = ["neat-python==2.0.0"]
# ///
import statistics
import time
from pathlib import Path
from typing import Any

import neat
from workloads import INPUTS, PEER_SECONDS, TABLE, XOR, Measure, Work, answer, balance, fitness_on

PARTS = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation


def measure(work: Work) -> Measure:
    config = neat.Config(*PARTS, str(Path(__file__).with_name("neat-python.ini")))
    config.pop_size, genomes = work.population, config.genome_config
    genomes.num_inputs = INPUTS[work.task]
    genomes.input_keys = [-1 - index for index in range(genomes.num_inputs)]
    units = 0

    def score(generation: Any, _: Any) -> None:
        nonlocal units
        for _, genome in generation:
            activate = neat.nn.FeedForwardNetwork.create(genome, config).activate
            if work.task == "double-pole":
                genome.fitness = balance(activate)
                units += genome.fitness
            else:
                genome.fitness = fitness_on(TABLE if work.task == "table" else XOR, activate)
                units += len(TABLE) if work.task == "table" else 1

    started = time.process_time()
    population = neat.Population(config)
    for _ in range(work.generations):
        population.run(score, 1)
        seconds = time.process_time() - started
        if work.task == "double-pole" and seconds > PEER_SECONDS:
            break
    size = statistics.fmean(genome.size()[1] for genome in population.population.values())
    return Measure(units, seconds, size)


if __name__ == "__main__":
    answer(measure)
