"""Genomes, searches and runs for the engine's tests: written out, or evolved at random."""

from functools import cache
from graphlib import TopologicalSorter

import numpy as np

from neatcore import Networks, Run, Search, Spec
from neatcore.activations import ACTIVATIONS
from neatcore.evolution.logbook import Logbook
from neatcore.genome.population import LINK, NODE, Genome, Population
from neatcore.network.program import build_programs
from tests.neatcore.reference import Gene, Genotype

CLONING = {
    "crossover_rate": 0,
    "add_node_rate": 0,
    "add_link_rate": 0,
    "weight_mutation_rate": 0,
    "toggle_rate": 0,
    "reenable_rate": 0,
    "elite_quota": 1_000_000,
    "refocus_generations": None,
    "cull_interval": None,
}
"""Settings under which every offspring is an exact copy of a parent."""

RESTLESS = {
    "add_node_rate": 0.25,
    "add_link_rate": 0.7,
    "toggle_rate": 0.6,
    "remove_input_rate": 0.15,
    "weight_power": 1.0,
}
"""Settings that soon give tangled genomes with dead ends and unreached neurons."""


def genotype(*genes, inputs=2, outputs=1, activation="sigmoid"):
    """From the fields of each `Gene`. With the defaults, 2 is the bias and 3 the output."""
    genes = [Gene(*fields) for fields in genes]
    ends = {node for gene in genes for node in (gene.source, gene.target) if node > inputs}
    neurons = sorted(ends | set(range(inputs + 1, inputs + 1 + outputs)))
    return Genotype(inputs, outputs, dict.fromkeys(neurons, activation), genes)


def computing_order(genotype):
    """Raises `CycleError` if the links that are not marked recurrent hold a loop."""
    sorter = TopologicalSorter(dict.fromkeys(genotype.neurons, ()))
    for gene in genotype.genes:
        if not gene.recurrent:
            sorter.add(gene.target, gene.source)
    return [node for node in sorter.static_order() if node in genotype.neurons]


def pack(genotypes):
    sensors, genomes = genotypes[0].inputs + 1, []
    for one in genotypes:
        order = computing_order(one)
        slot = [*range(sensors), *order].index
        links = [
            (g.innovation, g.weight, slot(g.source), slot(g.target), g.enabled, g.recurrent)
            for g in one.genes
        ]
        nodes = [(node, ACTIVATIONS.index(one.neurons[node])) for node in order]
        genomes.append(Genome(np.array(links, LINK), np.array(nodes, NODE)))
    return Population.of(genomes, sensors, genotypes[0].outputs)


def unpack(population):
    """Each genotype's neurons come in the order of their slots."""
    genotypes = []
    for links, nodes in map(population.genome, range(population.size)):
        neurons = {node: ACTIVATIONS[code] for node, code in nodes.tolist()}
        ids = [*range(population.sensors), *nodes["id"].tolist()]
        assert len(set(ids)) == len(ids), "Two nodes of a genome have one id."
        genes = [
            Gene(innovation, ids[source], ids[target], weight, *flags)
            for innovation, weight, source, target, *flags in links.tolist()
        ]
        genotypes.append(Genotype(population.sensors - 1, population.outputs, neurons, genes))
    return genotypes


def networks_of(genotypes, bias=1.0, recurrent=False):
    return Networks(build_programs(pack(genotypes), bias, recurrent))


def search_from(genotypes, **settings):
    """A search whose first generation is `genotypes`, and which only clones unless told more."""
    first = genotypes[0]
    settings = {**CLONING, "population_size": len(genotypes), **settings}
    search = Search.create(first.inputs, first.outputs, method="neat", **settings)
    search.population = pack(genotypes)
    search.tally["next_innovation"] = search.tally["next_node"] = 1000
    return search


def offspring(parents, fitness=None, size=400, **settings):
    """One generation bred from `parents`, which are equally fit by default."""
    search = search_from(parents, population_size=size, **settings)
    search.ask()
    search.tell(fitness or [1] * len(parents))
    search.ask()
    return unpack(search.population)


def share(flags):
    return float(np.mean(list(flags)))


def described(search):
    """The last generation's GENERATION row and SPECIES rows."""
    search.describe(log := Logbook())
    return log.take()


def species_of(search):
    """The species id of each genome of the generation last told."""
    return [search.snapshot(index).species for index in range(search.population.size)]


@cache
def tangled(inputs=3, outputs=2, **arguments):
    """A population after 25 generations of random fitness."""
    settings = {"method": "neat", "population_size": 40, **RESTLESS, **arguments}
    search, random = Search.create(inputs, outputs, **settings), np.random.default_rng(0)
    for _ in range(25):
        search.tell(random.random(len(search.ask())))
    return search.population


def plan(task="xor", method="neat", seed=1, **settings):
    """`settings` may hold the task's options too."""
    spec = {"task": task, "method": method, "seed": seed, "settings": settings}
    return Spec.parse(spec).plans()[0]


def finished(*arguments, **settings):
    run = Run(plan(*arguments, **settings))
    run.advance()
    return run


def story(run, history):
    """All that a run tells of itself, but for the time that it took."""
    return {
        "result": run.result().model_dump(exclude={"seconds"}),
        "generations": history.generations.tobytes(),
        "species": history.species.tobytes(),
        "champions": history.champions,
        "population": unpack(run.search.population),
    }
