"""The search behind ask and tell, for those who own the loop and for `Run`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, NonNegativeInt

from neatcore.champion import Champion
from neatcore.evolution.logbook import Logbook
from neatcore.evolution.ranking import describe, rank, species_of
from neatcore.evolution.refinement import Gradient, refine_offspring
from neatcore.evolution.reproduction import Nursery
from neatcore.evolution.searches import WeightSearches
from neatcore.evolution.speciation import speciate
from neatcore.evolution.start import first_generation
from neatcore.evolution.state import NICHE, Controls, Ranking, Roll
from neatcore.feasibility import conflicts
from neatcore.genome.population import Population
from neatcore.interface import Interface, Side
from neatcore.methods import DEFAULT_METHOD, METHODS
from neatcore.network.network import Networks
from neatcore.network.program import build_programs
from neatcore.problems import Problem, SpecError, checked, unknown
from neatcore.settings import Settings
from neatcore.snapshot import Snapshot
from neatcore.traits import Traits


class _Arguments(BaseModel):
    inputs: Side
    outputs: Side
    seed: NonNegativeInt


class Search:
    """Call `ask` for a generation of networks, then `tell` their fitness, and repeat."""

    def __init__(
        self,
        interface: Interface,
        settings: Settings,
        *,
        seed: int = 1,
        fold: int | None = None,
        minimise: bool = False,
    ) -> None:
        self.interface, self.settings = interface, settings
        self.sign = -1.0 if minimise else 1.0
        self._controls = Controls.of(settings)
        self.tally: Any = self._controls.tally[0]
        """A view of the record that the kernels update."""
        random = np.random.default_rng([seed, 0 if fold is None else fold + 1])
        self.population = first_generation(settings, interface, random)
        self.tally["key"] = random.integers(2**63)
        self.tally["next_innovation"] = self.population.links["innovation"].max(initial=0) + 1
        self.tally["next_node"] = self.population.nodes["id"].max() + 1
        self.tally["next_species"] = 1
        self.tally["threshold"] = settings.compatibility_threshold
        self.tally["record"] = -np.inf
        self.ranking = Ranking(np.empty(0), np.empty(0, NICHE), *np.empty((2, 0), np.int64))
        self._searches = WeightSearches(settings, self.population.genome(0))
        self._nursery: Nursery | None = None
        self._roll = Roll.of(0, 0)
        # Views of single fields are several times as quick.
        self._evaluations = self._controls.tally["evaluations"]
        self._generation = self._controls.tally["generation"]
        self.key = int(self.tally["key"])
        self.generation = 0
        """How many generations have been asked for."""
        self._asked: int | None = None
        """The number of species, while a generation awaits its fitness."""
        self._best = 0

    @classmethod
    def create(
        cls,
        inputs: int | Sequence[str],
        outputs: int | Sequence[str],
        *,
        method: str = DEFAULT_METHOD,
        seed: int = 1,
        minimise: bool = False,
        noisy: bool = False,
        memory: bool = False,
        unbounded: bool = False,
        **settings: Any,
    ) -> Search:
        """A search with a method's settings for this kind of problem, and any changes to them."""
        if method not in METHODS:
            raise SpecError([Problem(("method",), unknown("method", method, METHODS))])
        traits = Traits(memory=memory, noisy=noisy, minimise=minimise)
        given = checked(_Arguments, {"inputs": inputs, "outputs": outputs, "seed": seed})
        resolved = checked(Settings, METHODS[method].values(traits, settings))
        interface = Interface.plain(given.inputs, given.outputs, unbounded)
        size = len(interface.inputs), len(interface.outputs)
        if found := [Problem((name,), text) for name, text in conflicts(resolved, traits, size)]:
            raise SpecError(found)
        return cls(interface, resolved, seed=given.seed, minimise=minimise)

    @property
    def evaluations(self) -> int:
        return self._evaluations.item()

    @property
    def scored_generations(self) -> int:
        return self.generation - (self._asked is not None)

    @property
    def next_size(self) -> int:
        """How many networks the next `ask` returns."""
        return self._searches.population_size

    def _offspring(self) -> Population:
        """Bred from the last generation, followed by the weight searches' samples."""
        if not self.settings.weight_search_share:
            return self._bred(self.next_size)
        parts = self._searches.draw(self.population, self.ranking, self.tally, self._random())
        if bred := self.next_size - sum(part.size for part in parts):
            parts.insert(0, self._bred(bred))
        return Population.chain(parts) if len(parts) > 1 else parts[0]

    def _bred(self, count: int) -> Population:
        if not self._nursery or self._nursery.size != count:
            self._nursery = Nursery(count, self.population)
        return self._nursery.reproduce(self.population, self.ranking, self._controls)

    def _refined(self, gradient: Gradient, reserve: int) -> Population:
        settings = self.settings
        left = (settings.max_evaluations or math.inf) - self.evaluations - self.population.size
        passes = int(min(settings.gradient_passes, left - reserve))
        bias, random = self.interface.bias, self._random()
        return refine_offspring(
            self.population, gradient, bias, passes, settings, self.tally, random
        )

    def _random(self) -> np.random.Generator:
        return np.random.default_rng([self.key, self.generation, self.evaluations])

    def _speciate(self, parents: Population) -> int:
        population, before, roll = self.population, self.ranking.species, self._roll
        if len(roll.membership) != population.size:
            roll = self._roll = Roll.of(population.size, len(before))
        return speciate(population, parents, before, self._controls, roll.species, roll.membership)

    def ask(self, gradient: Gradient | None = None, reserve: int = 0) -> Networks:
        """The next generation. A table's `gradient` may use the budget but for `reserve`."""
        if self._asked is not None:
            raise RuntimeError("Call tell() with this generation's fitness before asking again.")
        parents = self.population
        if self.generation:
            self.population = self._offspring()
        self._generation[0] = self.generation = self.generation + 1
        if gradient and self.settings.gradient_passes:
            self.population = self._refined(gradient, reserve)
        self._asked = self._speciate(parents)
        recurrent = self.settings.network == "recurrent"
        return Networks(build_programs(self.population, self.interface.bias, recurrent))

    def tell(self, fitness: ArrayLike) -> None:
        """One number for each network, in order. NaN and infinities rank last."""
        if self._asked is None:
            raise RuntimeError("Call ask() before tell().")
        scores, roll, count = np.array(fitness, np.float64), self._roll, self._asked
        if scores.shape != roll.order.shape:
            raise ValueError(
                f"Expected one fitness for each of {self.population.size} networks, "
                f"not an array of shape {scores.shape}."
            )
        self.ranking = Ranking(scores, roll.species[:count], roll.ranked, roll.standing[:count])
        self._best = rank(
            self.ranking, self.sign, roll.order, roll.membership, self._controls.tally
        )
        if self.settings.weight_search_share:
            self._searches.learn(self.ranking.merit)
        self._asked = None

    @property
    def best_index(self) -> int:
        self._scored()
        return self._best

    @property
    def best(self) -> Champion:
        """The best network of the generation last told."""
        return self.snapshot(self.best_index).champion()

    def snapshot(self, index: int, solved: bool = False, task: str = "") -> Snapshot:
        """A lasting copy of one network of the generation last told."""
        ranking = self._scored()
        merit = ranking.merit.item(index)
        return Snapshot(
            genome=self.population.genome(index),
            interface=self.interface,
            recurrent=self.settings.network == "recurrent",
            generation=self.generation,
            evaluations=self.evaluations,
            species=species_of(ranking, int(index)),
            fitness=merit * self.sign if merit > -np.inf else None,
            solved=solved,
            task=task,
        )

    def describe(self, log: Logbook) -> None:
        """Write the rows of the generation last told."""
        ranking, tally = self._scored(), self._controls.tally
        log.make_room(len(ranking.species))
        rows = log.generations, log.written, log.species, log.species_written
        describe(self.population, ranking, self.sign, tally, *rows)
        log.written += 1
        log.species_written += len(ranking.species)

    def _scored(self) -> Ranking:
        if self._asked is not None or not self.generation:
            raise RuntimeError("Call tell() first: this generation has no fitness yet.")
        return self.ranking

    def state(self) -> dict[str, np.ndarray]:
        """All that `load` needs to go on from here."""
        if self._asked is not None:
            raise RuntimeError("Call tell() first: only a scored generation can be saved.")
        genes = dict(zip(Population._fields[:4], self.population[:4], strict=True))
        ranking, searches = self.ranking._asdict(), self._searches.state()
        sides = np.array(self.population[4:])
        return {"tally": self._controls.tally, "sides": sides, **genes, **ranking, **searches}

    def load(self, state: Mapping[str, np.ndarray]) -> None:
        if tuple(state["sides"]) != self.population[4:]:
            raise ValueError("its networks have another number of inputs or outputs")
        self._controls.tally[:] = state["tally"]
        self.generation = int(self.tally["generation"])
        genes: dict[str, Any] = {name: state[name] for name in Population._fields[:4]}
        self.population = self.population._replace(**genes)
        self.ranking = Ranking(*(state[name] for name in Ranking._fields))
        self._nursery, self._roll = None, Roll.of(0, 0)
        self._best = int(self.ranking.merit.argmax())
        self._searches.load(state)
