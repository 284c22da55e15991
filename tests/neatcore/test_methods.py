"""The paper methods have the papers' settings, and each ablation lacks its part."""

import numpy as np
import pytest

from neatcore import METHODS, Run, Search
from tests.neatcore.specimens import described, plan, unpack

SMALL_POPULATION = {
    "population_size": 150,
    "excess_coefficient": 1,
    "disjoint_coefficient": 1,
    "weight_coefficient": 0.4,
    "compatibility_threshold": 3,
    "add_node_rate": 0.03,
    "add_link_rate": 0.05,
    "interspecies_rate": 0.001,
    "averaging_rate": 0.4,
    "target_species": None,
}
AUTHORS_CODE = SMALL_POPULATION | {
    "weight_power": 2.5,
    "survival_fraction": 0.2,
    "weight_mutation_rate": 0.9,
    "crossover_rate": 0.75,
    "mutate_child_rate": 0.8,
    "stagnation_generations": 15,
    "refocus_generations": 20,
    "cull_interval": 30,
    "elite_quota": 6,
    "recurrent_link_rate": 0,
}
LARGE_POPULATION = AUTHORS_CODE | {
    "population_size": 1000,
    "weight_coefficient": 3,
    "compatibility_threshold": 4,
    "weight_power": 1.8,
    "survival_fraction": 0.4,
    "weight_mutation_rate": 0.8,
    "add_node_rate": 0.01,
    "add_link_rate": 0.3,
    "recurrent_link_rate": 0.2,
    "toggle_rate": 0.1,
    "reenable_rate": 0.05,
}
TABLE_I = SMALL_POPULATION | {"crossover_rate": 0.8, "perturb_rate": 0.9, "weight_mutation_rate": 1}


@pytest.mark.parametrize(
    ("task", "method", "published"),
    [
        ("xor", "neat", AUTHORS_CODE | {"network": "feed-forward"}),
        ("double-pole", "neat", AUTHORS_CODE | {"network": "recurrent"}),
        ("double-pole-no-velocity", "neat", LARGE_POPULATION | {"network": "recurrent"}),
        ("noisy-xor", "fs-neat", TABLE_I | {"remove_input_rate": 0}),
        ("noisy-xor", "fd-neat", TABLE_I | {"remove_input_rate": 0.1}),
    ],
)
def test_a_paper_method_has_the_published_settings(task, method, published):
    assert plan(task, method).settings.model_dump(include=set(published)) == published


@pytest.mark.parametrize("task", ["xor", "double-pole", "double-pole-no-velocity"])
@pytest.mark.parametrize(
    ("method", "differences"),
    [
        ("no-growth", {"initial_hidden_nodes", "add_node_rate", "add_link_rate"}),
        ("initial-random", {"initial_links"}),
        ("non-speciated", {"initial_links", "speciation"}),
        ("nonmating", {"crossover_rate"}),
    ],
)
def test_an_ablation_differs_from_neat_in_its_part_alone(task, method, differences):
    changed = set(plan(task, method).settings) - set(plan(task).settings)
    assert {name for name, _ in changed} == differences


def generations(method, count, **settings):
    """Each generation's genotypes and number of species, under a fitness that soon stagnates."""
    search = Search.create(2, 1, method=method, population_size=30, **settings)
    random = np.random.default_rng(0)
    for _ in range(count):
        search.tell(random.integers(1, 4, len(search.ask())))
        yield unpack(search.population), len(described(search)[1])


@pytest.mark.parametrize("memory", [False, True])
def test_no_growth_keeps_its_first_topology_even_through_refocusing(memory):
    history = generations("no-growth", 25, memory=memory)
    shapes = {(len(one.hidden_ids), frozenset(one.pairs)) for ones, _ in history for one in ones}
    assert [(hidden, len(pairs)) for hidden, pairs in shapes] == [(10, 3 * 10 + 11)]


def test_non_speciated_has_one_species_where_initial_random_has_many():
    assert {species for _, species in generations("non-speciated", 25)} == {1}
    assert min(species for _, species in generations("initial-random", 3)) > 5


@pytest.mark.parametrize(("method", "mixes"), [("nonmating", False), ("neat", True)])
def test_nonmating_never_mixes_two_parents(method, mixes):
    still = {"weight_mutation_rate": 0, "add_node_rate": 0, "add_link_rate": 0}
    first, *later = (ones for ones, _ in generations(method, 5, **still))
    assert any(one not in first for ones in later for one in ones) == mixes


@pytest.mark.parametrize(("method", "start", "change"), [("fs-neat", 1, 1), ("fd-neat", 8, -1)])
def test_fs_neat_adds_inputs_and_fd_neat_drops_them(method, start, change):
    def inputs_linked():
        genotypes = unpack(run.search.population)
        return np.mean(
            [len({source for source, _ in one.pairs if source < 8}) for one in genotypes]
        )

    run = Run(plan("noisy-xor", method, inputs=8, stop_when_solved=False))
    assert inputs_linked() == start
    run.advance(generations=25)
    assert (inputs_linked() - start) * change > 0.3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("task", ["single-pole", "double-pole-no-velocity", "monks"])
def test_every_method_runs_on_every_kind_of_task(task, method):
    run = Run(plan(task, method, population_size=8, max_evaluations=40))
    run.advance()
    assert 0 < run.result().evaluations <= 40
    assert run.champion.recurrent or not run.task.traits.memory
