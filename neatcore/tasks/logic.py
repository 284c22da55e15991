"""Whole truth tables. Like XOR they hold nothing out and are searched on fitness alone."""

from typing import Any

import numpy as np
from pydantic import Field

from neatcore.interface import Choice, Interface, NumberInput
from neatcore.tasks.base import Context, TaskOptions
from neatcore.tasks.supervised import Rows, SupervisedTask
from neatcore.traits import Traits


class _TruthTable(SupervisedTask):
    declares = Traits()
    fitness_help = "(N − total error)² over all N patterns; N² is perfect."

    def __init__(self, options: Any, context: Context) -> None:
        super().__init__(options, context)
        bits = np.arange(2**options.bits)[:, None] >> np.arange(options.bits)[::-1] & 1
        names, labels = self._define(bits)
        inputs = [NumberInput(name=name) for name in names]
        interface = Interface(inputs=[*inputs], outputs=["answer"], answer=Choice(labels=[0, 1]))
        self.set_rows(interface, Rows(bits, labels))

    def _define(self, bits: np.ndarray) -> tuple[list[str], np.ndarray]:
        """The inputs' names, and the answer to each row of `bits`."""
        raise NotImplementedError

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        return options.bits, 1

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return 2**options.bits * 5e-9


class ParityOptions(TaskOptions):
    bits: int = Field(4, ge=2, le=12, title="Bits", description="How many inputs there are.")


class Parity(_TruthTable):
    title = "Parity"
    summary = "Answer 1 when an odd number of inputs is on: XOR with more inputs."
    Options = ParityOptions

    def _define(self, bits: np.ndarray) -> tuple[list[str], np.ndarray]:
        return [f"x{i + 1}" for i in range(bits.shape[1])], bits.sum(axis=1) % 2


class MultiplexerOptions(TaskOptions):
    address_bits: int = Field(
        2,
        ge=1,
        le=3,
        title="Address bits",
        description="2 gives the 6-multiplexer, and 3 the 11-multiplexer.",
    )

    @property
    def bits(self) -> int:
        return self.address_bits + 2**self.address_bits


class Multiplexer(_TruthTable):
    title = "Multiplexer"
    summary = "Repeat the data input that the address inputs point at."
    Options = MultiplexerOptions

    def _define(self, bits: np.ndarray) -> tuple[list[str], np.ndarray]:
        width = self.options.address_bits
        address = bits[:, :width] @ (1 << np.arange(width)[::-1])
        names = [f"a{i}" for i in reversed(range(width))] + [f"d{i}" for i in range(2**width)]
        return names, bits[np.arange(len(bits)), width + address]
