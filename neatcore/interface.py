"""How raw values become a network's sensors, and its outputs the task's own answer."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

Side = Annotated[int, Field(ge=1, le=100_000)] | Annotated[list[str], Field(min_length=1)]
"""A network's inputs or outputs: how many, or their names."""


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class NumberInput(_Model):
    """One sensor: (value - offset) / scale."""

    kind: Literal["number"] = "number"
    name: str
    offset: float = 0.0
    scale: float = Field(1.0, gt=0)
    fill: float | None = None
    """The raw value that stands in for None or NaN. Without it, a missing value is an error."""

    @property
    def sensors(self) -> list[str]:
        return [self.name]

    def encode(self, value: Any) -> list[float]:
        if value is None or math.isnan(float(value)):
            if self.fill is None:
                raise ValueError(f"Input {self.name!r} needs a number, not {value!r}.")
            value = self.fill
        return [(float(value) - self.offset) / self.scale]


class CategoryInput(_Model):
    """One sensor per category: 1 for the value's own, else 0. An unknown value sets none."""

    kind: Literal["category"] = "category"
    name: str
    categories: list[str]

    @property
    def sensors(self) -> list[str]:
        return [f"{self.name} = {category}" for category in self.categories]

    def encode(self, value: Any) -> list[float]:
        key = "" if value is None else str(value).strip().casefold()
        return [float(key == category.casefold()) for category in self.categories]


class Choice(_Model):
    """The answer is a label: that of the first largest output.

    A single output chooses between two labels, the second from `Interface.threshold` upward.
    """

    kind: Literal["choice"] = "choice"
    labels: list[bool | int | float | str]


class Values(_Model):
    """The answer is output * scale + offset, for each output."""

    kind: Literal["values"] = "values"
    offset: list[float]
    scale: list[float]
    scalar: bool = False
    """Answer with the one number itself instead of a list."""


class Interface(_Model):
    inputs: list[Annotated[NumberInput | CategoryInput, Field(discriminator="kind")]]
    outputs: list[str] = Field(min_length=1)
    """The names of the output nodes."""
    answer: Choice | Values = Field(discriminator="kind")
    bias: float = 1.0
    """The constant value of the bias node."""
    unbounded: bool = False
    """Outputs are plain sums. Otherwise they lie between 0 and 1."""

    @classmethod
    def plain(
        cls, inputs: int | Sequence[str], outputs: int | Sequence[str], unbounded: bool = False
    ) -> Self:
        """No scaling either way. Give each side as a count or as names."""

        def names(side: int | Sequence[str], prefix: str) -> list[str]:
            return [f"{prefix}{i + 1}" for i in range(side)] if isinstance(side, int) else [*side]

        outputs = names(outputs, "y")
        return cls(
            inputs=[NumberInput(name=name) for name in names(inputs, "x")],
            outputs=outputs,
            answer=Values(offset=[0.0] * len(outputs), scale=[1.0] * len(outputs)),
            unbounded=unbounded,
        )

    @property
    def sensors(self) -> list[str]:
        """The names of the input nodes."""
        return [name for item in self.inputs for name in item.sensors]

    @property
    def sensor_owners(self) -> list[int]:
        """For each input node, the index of the raw input that feeds it."""
        return [index for index, item in enumerate(self.inputs) for _ in item.sensors]

    @property
    def threshold(self) -> float:
        return 0.0 if self.unbounded else 0.5

    def encode(self, observation: Sequence[Any]) -> list[float]:
        if len(observation) != len(self.inputs):
            raise ValueError(f"Expected {len(self.inputs)} inputs, not {len(observation)}.")
        pairs = zip(self.inputs, observation, strict=True)
        return [sensor for item, value in pairs for sensor in item.encode(value)]

    def decode(self, outputs: Sequence[float]) -> Any:
        answer = self.answer
        if isinstance(answer, Values):
            terms = zip(outputs, answer.scale, answer.offset, strict=True)
            values = [float(output) * scale + offset for output, scale, offset in terms]
            return values[0] if answer.scalar else values
        if len(outputs) == 1:
            return answer.labels[int(outputs[0] >= self.threshold)]
        return answer.labels[max(range(len(outputs)), key=outputs.__getitem__)]
