"""Learning from a table of examples."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from neatcore.interface import Choice, Interface
from neatcore.network.network import Network, Networks
from neatcore.network.program import Programs
from neatcore.tasks import losses
from neatcore.tasks.base import Assessment, Scores, Task, Verdict
from neatcore.threads import share_out
from neatcore.traits import Traits

_LEAST_VARIANCE = 0.01
_MERGE_LIMIT = 100_000  # cells; sorting a larger table to find equal rows rarely pays
_WORTH_A_THREAD = 2_000_000  # links times rows
_SHARES = 24
_PIECES_PER_THREAD = 12  # so that a slower core takes fewer


class Rows(NamedTuple):
    sensors: np.ndarray
    """By row and sensor, already scaled as the interface says."""
    targets: np.ndarray
    """By row: the index of its label, or its value on the scale of the output."""


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The different rows in order, and the count of each. `np.unique` takes thrice as long."""
    rows = rows[np.lexsort(rows.T[::-1])]
    edges = np.flatnonzero(np.r_[True, (rows[1:] != rows[:-1]).any(axis=1), True])
    return rows[edges[:-1]], np.diff(edges)


def _shares(blocks: losses.Blocks) -> int:
    """Each share of the blocks has its own sums, so the total does not depend on the threads."""
    return min(len(blocks.weights), _SHARES)


def _spans(count: int, most: int) -> list[tuple[int, int]]:
    """At most `most` equal spans that cover range(count)."""
    parts = min(count, most)
    return [(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


class SupervisedTask(Task):
    """A subclass prepares its rows and calls `set_rows`. The interface decides the fitness:

    - a choice with bounded outputs: (N - total absolute error)², as in both papers;
    - a choice with unbounded outputs: the geometric mean probability of the right label, under
      softmax, or the logistic function for a single output;
    - values: 1 - mean squared error, which is R² for a target of variance 1.
    """

    declares = Traits(supervised=True, solvable=False)

    def set_rows(
        self,
        interface: Interface,
        train: Rows,
        test: Rows | None = None,
        validation: Rows | None = None,
    ) -> None:
        """Validation rows pick the champion. Test rows are read by `assess` alone."""
        self.interface, self.train, self.test_rows = interface, train, test
        self._kind = losses.SQUARED
        if isinstance(interface.answer, Choice):
            self._kind = losses.LOG if interface.unbounded else losses.ABSOLUTE
        self._training = self._blocks(train)
        self._validation = self._blocks(validation) if validation else None
        self.validation_cost = 1 if validation else 0
        self._desks: dict[tuple[int, int], losses.Desk] = {}

    def _blocks(self, rows: Rows) -> losses.Blocks:
        sensors, targets = rows
        weights: np.ndarray = np.ones(len(targets))
        if sensors.size <= _MERGE_LIMIT:
            both, weights = _distinct(np.c_[sensors, targets])
            sensors, targets = both[:, :-1], both[:, -1]
        outputs = len(self.interface.outputs)
        wanted = targets[:, None] == np.arange(outputs) if outputs > 1 else targets[:, None]
        return losses.cut(sensors, wanted, weights, self.interface.bias)

    def _desk(self, slots: int, blocks: losses.Blocks, thread: int = 0) -> losses.Desk:
        key = thread, blocks.weights.shape[1]
        if key not in self._desks or len(self._desks[key].values) < slots:
            self._desks[key] = losses.new_desk(slots + 16, blocks)
        return self._desks[key]

    def _threads_for(self, programs: Programs, blocks: losses.Blocks) -> int:
        worth = len(programs.edges) * blocks.weights.size // _WORTH_A_THREAD
        return max(1, min(self.context.threads, worth))

    def _score(self, programs: Programs, networks: range, blocks: losses.Blocks) -> Scores:
        threads, shares = self._threads_for(programs, blocks), _shares(blocks)
        sums = np.zeros((shares, len(networks), 2))

        def score(piece: tuple[tuple[int, int], tuple[int, int]], thread: int) -> None:
            desk = self._desk(programs.slots, blocks, thread)
            losses.add_losses(programs, networks.start, blocks, self._kind, desk, *piece, sums)

        # By rows first, so that the table is read from memory once.
        pieces = 1 if threads == 1 else _PIECES_PER_THREAD * threads
        by_rows, by_networks = _spans(shares, pieces), _spans(len(networks), -(-pieces // shares))
        share_out(score, product(by_rows, by_networks), threads)
        fitness, passed = np.empty(len(networks)), np.empty(len(networks), bool)
        losses.to_fitness(sums, blocks, self._kind, fitness, passed)
        if self._kind == losses.ABSOLUTE:
            return Scores(fitness, passed)
        return Scores(np.exp(fitness) if self._kind == losses.LOG else fitness)

    def evaluate(self, networks: Networks, seed: int) -> Scores:
        return self._score(networks.programs, range(len(networks)), self._training)

    def validate(self, network: Network) -> float:
        assert self._validation is not None
        alone = range(network.index, network.index + 1)
        return float(self._score(network.programs, alone, self._validation).fitness[0])

    def gradient(self, network: Network) -> tuple[float, np.ndarray]:
        """Of the loss summed over the training rows; squared error stands in for absolute."""
        programs, blocks = network.programs, self._training
        kind = losses.LOG if self._kind == losses.LOG else losses.SQUARED
        shares = _shares(blocks)
        threads = min(self._threads_for(programs, blocks), shares)
        sums = np.zeros((shares, len(network.edges) + 1))

        def add(span: tuple[int, int], thread: int) -> None:
            desk = self._desk(programs.slots, blocks, thread)
            losses.add_gradient(programs, network.index, blocks, kind, desk, span, sums)

        share_out(add, _spans(shares, threads), threads)
        total = sums.sum(axis=0)
        loss, gradient = float(total[-1]), total[:-1]
        if self._kind != losses.SQUARED:
            return loss, gradient
        # The log-likelihood under Gaussian noise of the size that the errors themselves suggest.
        rows = len(self.train.targets)
        variance = loss / rows + _LEAST_VARIANCE
        return rows / 2 * math.log(variance), gradient / (2 * variance)

    def predict(self, network: Network, sensors: np.ndarray) -> np.ndarray:
        """By row, in double precision: the label's index, or the value on the output's scale."""
        outputs = network.activate_rows(sensors)
        if self._kind == losses.SQUARED:
            return outputs[:, 0]
        if outputs.shape[1] == 1:
            return (outputs[:, 0] >= self.interface.threshold).astype(int)
        return outputs.argmax(axis=1)

    def test(self, network: Network, fitness: float, seed: int) -> Verdict:
        """Every training row is classified correctly."""
        return Verdict(
            np.array_equal(self.predict(network, self.train.sensors), self.train.targets)
        )

    def assess(self, network: Network, seed: int) -> Assessment:
        """Accuracy or R² on the test rows."""
        if self.test_rows is None:
            return Assessment()
        predicted, truth = self.predict(network, self.test_rows.sensors), self.test_rows.targets
        if self._kind != losses.SQUARED:
            return Assessment(float((predicted == truth).mean()))
        variance = truth.var()
        return Assessment(
            float(1 - ((predicted - truth) ** 2).mean() / variance) if variance else None
        )

    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        return self.train
