"""What holds in every generation, whatever the method, the settings and the fitness."""

from collections import defaultdict
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from neatcore import METHODS, Run, Search, Settings, SpecError
from tests.neatcore.specimens import RESTLESS, computing_order, described, plan, unpack

PAPER_METHODS = [name for name in METHODS if name != "adaptive"]
LANDSCAPES = {
    "random": lambda random, size: random.random(size),
    "flat": lambda random, size: np.zeros(size),
    "ties": lambda random, size: random.integers(2, size=size),
    "negative": lambda random, size: -random.exponential(100, size),
    "broken": lambda random, size: random.choice([np.nan, np.inf, -np.inf, 1e300, -1e-300], size),
    "void": lambda random, size: np.full(size, np.nan),
}


def _values(field):
    """Any valid value of a setting, but only small whole numbers."""
    if field.annotation is bool:
        return st.booleans()
    if isinstance(field.default, str):
        return st.sampled_from(get_args(field.annotation))
    bounds = {k: getattr(b, k) for b in field.metadata for k in ("ge", "gt", "le") if hasattr(b, k)}
    if field.annotation is float:
        least = bounds.get("ge", 1e-9)
        return st.sampled_from([least, bounds["le"]]) | st.floats(least, bounds["le"])
    numbers = st.integers(bounds["ge"], bounds["ge"] + 5)
    return numbers if field.annotation is int else st.none() | numbers


_ANY = {name: _values(f) for name, f in Settings.model_fields.items() if not name.startswith("max")}
_SIZED = {"population_size": st.integers(2, 25), "population_growth": st.floats(1, 3)}


@st.composite
def searches(draw, method):
    changes = draw(
        st.fixed_dictionaries(_SIZED, optional={k: _ANY[k] for k in _ANY if k not in _SIZED})
    )
    changes = {**draw(st.sampled_from([RESTLESS, {}])), **changes}
    changes["replace_rate"] = min(
        changes.get("replace_rate", 0), 1 - changes.get("perturb_rate", 1)
    )
    memory = draw(st.booleans())
    if changes.pop("network", None) == "feed-forward" or not memory:
        changes |= {
            "network": "feed-forward",
            "recurrent_link_rate": 0,
            "initial_self_links": False,
        }
    if changes.get("initial_links", METHODS[method].settings.get("initial_links")) == "random":
        changes["initial_hidden_nodes"] = 0
    inputs, outputs, seed = (draw(st.integers(1, most)) for most in (4, 3, 1000))
    traits = {"memory": memory, "minimise": draw(st.booleans()), "unbounded": draw(st.booleans())}
    try:
        return Search.create(inputs, outputs, method=method, seed=seed, **traits, **changes)
    except SpecError:
        reject()


class Inspector:
    """Checks each generation, by itself and against those before it."""

    def __init__(self, search):
        self.search = search
        self.meanings, self.living, self.dead = {}, {}, defaultdict(set)

    def inspect(self):
        genotypes, rows = unpack(self.search.population), described(self.search)[1]
        for genotype in genotypes:
            self._is_well_formed(genotype)
        assert rows["size"].min() > 0
        assert rows["size"].sum() == len(genotypes)
        self._none_returns("species", set(rows["species"].tolist()))
        if not self.search.settings.weight_search_share:  # A search may outlive its genome's kin.
            self._none_returns("nodes", {node for one in genotypes for node in one.neurons})

    def _is_well_formed(self, genotype):
        limit, network = self.search.settings.weight_limit, self.search.settings.network
        numbers = [gene.innovation for gene in genotype.genes]
        assert numbers == sorted(set(numbers))
        assert len(genotype.pairs) == len(genotype.genes)
        assert genotype.neurons.keys() >= set(genotype.output_ids)
        assert all(abs(weight) <= limit for weight in genotype.weights)
        order = [*range(genotype.inputs + 1), *genotype.neurons]
        for gene in genotype.genes:
            assert gene.target in genotype.neurons
            if gene.recurrent:
                assert network == "recurrent"
            else:
                assert order.index(gene.source) < order.index(gene.target)
            meaning = gene.source, gene.target, gene.recurrent
            assert self.meanings.setdefault(gene.innovation, meaning) == meaning

    def _none_returns(self, kind, ids):
        assert not ids & self.dead[kind]
        self.dead[kind] |= self.living.get(kind, set()) - ids
        self.living[kind] = ids


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(data=st.data(), landscape=st.sampled_from(list(LANDSCAPES)))
def test_any_valid_settings_give_well_formed_generations_of_exact_size(method, data, landscape):
    search, random = data.draw(searches(method)), np.random.default_rng(0)
    inspector, least = Inspector(search), search.settings.population_size
    most = (
        round(least * search.settings.population_growth)
        if search.settings.weight_search_share
        else least
    )
    for _ in range(12):
        size = search.next_size
        assert least <= len(search.ask()) == size <= most
        search.tell(LANDSCAPES[landscape](random, size))
        inspector.inspect()


@pytest.mark.parametrize("task", ["parity", "double-pole-no-velocity", "monks"])
def test_the_adaptive_method_keeps_genomes_well_formed_as_they_grow(task):
    run = Run(plan(task, "adaptive", stop_when_solved=False, max_evaluations=2500))
    inspector, grown = Inspector(run.search), False
    while not run.finished:
        run.advance(generations=1)
        inspector.inspect()
        grown |= any(one.hidden_ids for one in unpack(run.search.population))
    assert grown


@pytest.mark.parametrize("memory", [False, True])
@pytest.mark.parametrize("method", [name for name in PAPER_METHODS if name != "no-growth"])
def test_equal_changes_in_one_generation_get_equal_markings(method, memory):
    search = Search.create(2, 1, method=method, memory=memory, population_size=60, **RESTLESS)
    random, known, repeats = np.random.default_rng(0), set(), 0
    for _ in range(8):
        search.tell(random.random(len(search.ask())))
        new = [
            g for one in unpack(search.population) for g in one.genes if g.innovation not in known
        ]
        numbers = defaultdict(list)
        for gene in new:
            numbers[gene.source, gene.target, gene.recurrent].append(gene.innovation)
        assert all(len(set(found)) == 1 for found in numbers.values())
        repeats += bool(known) * (len(new) - len(numbers))
        known |= {gene.innovation for gene in new}
    assert repeats


def test_no_revived_or_merged_gene_closes_a_loop_in_a_feed_forward_genome():
    reviving = {"merge_ties": True, "reenable_each_rate": 0.3, "speciation": False}
    search = Search.create(2, 2, method="neat", population_size=30, **RESTLESS, **reviving)
    inspector = Inspector(search)
    for _ in range(14):
        search.tell(np.ones(len(search.ask())))
        inspector.inspect()
    assert max(len(computing_order(one)) for one in unpack(search.population)) > 12
