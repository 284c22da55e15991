"""Networks as Python sees them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from neatcore.network.forward import respond, step_once
from neatcore.network.program import Programs
from neatcore.simd import WIDTH


class Network:
    """One network. Its outputs lie between 0 and 1, unless the task asked for unbounded ones."""

    __slots__ = ("_inputs", "_outputs", "_passes", "_values", "index", "programs")

    def __init__(self, programs: Programs, index: int = 0) -> None:
        self.programs, self.index = programs, index
        self._inputs, self._outputs = programs.sensors - 1, programs.outputs.shape[1]
        self._values = np.zeros(2 * self._slots + self._outputs)
        self._passes = 0

    @property
    def _slots(self) -> int:
        start = self.programs.start
        return self.programs.sensors + start.item(self.index + 1) - start.item(self.index)

    def activate(self, inputs: Sequence[float] | np.ndarray) -> list[float]:
        """The outputs for one observation. A recurrent network remembers until `reset`."""
        if len(inputs) != self._inputs:
            raise ValueError(f"This network takes {self._inputs} inputs, not {len(inputs)}.")
        values = self._values
        values[: self._inputs] = inputs
        self._passes = step_once(self.programs, self.index, values, self._passes)
        return values[-self._outputs :].tolist()

    __call__ = activate

    def reset(self) -> None:
        self._passes = 0

    def activate_rows(self, rows: ArrayLike) -> np.ndarray:
        """The outputs for many observations at once, each as if after a reset."""
        return _respond(self.programs, self.index, 1, rows)[0]

    @property
    def activity(self) -> list[float]:
        """Each node's value after the last step, in the order of `Champion.nodes`."""
        return self._values[: self._slots].tolist()

    @property
    def _neurons(self) -> np.ndarray:
        start = self.programs.start
        return self.programs.neurons[start[self.index] : start[self.index + 1]]

    @property
    def edges(self) -> np.ndarray:
        """The enabled links, as a view into the program."""
        neurons = self._neurons
        return self.programs.edges[neurons[0]["first"] : neurons[-1]["last"]]

    @property
    def fingerprint(self) -> tuple[bytes, ...]:
        """Two networks of one run that have the same behave alike."""
        neurons, outputs = self._neurons, self.programs.outputs[self.index]
        parts = self.edges, neurons["last"] - neurons["first"], neurons["activation"], outputs
        return tuple(part.tobytes() for part in parts)

    @property
    def weights(self) -> np.ndarray:
        return self.edges["weight"]


class Networks:
    """A generation's networks. Index or iterate it, or activate all of them at once."""

    def __init__(self, programs: Programs) -> None:
        self.programs = programs

    def __len__(self) -> int:
        return len(self.programs.outputs)

    def __getitem__(self, index: int) -> Network:
        return Network(self.programs, range(len(self))[index])

    def __iter__(self) -> Iterator[Network]:
        return (Network(self.programs, index) for index in range(len(self)))

    def activate_rows(self, rows: ArrayLike) -> np.ndarray:
        """Outputs by network, row and output, each row as if after a reset."""
        return _respond(self.programs, 0, len(self), rows)


def _respond(programs: Programs, first: int, count: int, rows: ArrayLike) -> np.ndarray:
    table = np.array(rows, np.float64, order="C")
    if table.ndim != 2 or table.shape[1] != programs.sensors - 1:
        raise ValueError(f"Expected rows of {programs.sensors - 1} inputs, not {table.shape}.")
    outputs = np.empty((count, len(table), programs.outputs.shape[1]))
    respond(programs, first, table, np.zeros(WIDTH * programs.slots), outputs)
    return outputs
