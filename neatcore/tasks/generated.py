"""Tables generated from a rule: XOR among irrelevant inputs, two spirals, the MONK's problems."""

from itertools import product
from typing import Any

import numpy as np
from pydantic import Field

from neatcore.interface import CategoryInput, Choice, Interface, NumberInput
from neatcore.tasks.base import Context, TaskOptions
from neatcore.tasks.folds import split_rows
from neatcore.tasks.supervised import Rows, SupervisedTask
from neatcore.traits import Traits

_DATA_STREAM = 2**32  # apart from the search's streams, which are keyed by seed and fold


class _Generated(SupervisedTask):
    declares = Traits(supervised=True)
    fitness_help = "(N − total error)² over the N training rows; N² is perfect."

    @classmethod
    def rows(cls, options: Any) -> int:
        raise NotImplementedError

    @classmethod
    def fold_count(cls, options: Any, wanted: int) -> int:
        return min(wanted, cls.rows(options))

    @classmethod
    def seconds_per_evaluation(cls, options: Any) -> float:
        return cls.rows(options) * (cls.size(options)[0] + 20) * 1.5e-10

    def _split(
        self, inputs: list[Any], output: str, sensors: np.ndarray, labels: np.ndarray
    ) -> None:
        interface = Interface(inputs=inputs, outputs=[output], answer=Choice(labels=[0, 1]))
        train, test = split_rows(labels, self.context)
        self.set_rows(
            interface, Rows(sensors[train], labels[train]), Rows(sensors[test], labels[test])
        )


class NoisyXorOptions(TaskOptions):
    inputs: int = Field(
        5, ge=2, le=2000, title="Inputs", description="How many inputs there are; two matter."
    )
    samples: int = Field(
        700, ge=4, le=1_000_000, title="Samples", description="Rows drawn afresh for each seed."
    )


class NoisyXor(_Generated):
    title = "XOR among irrelevant inputs"
    summary = "The answer is the XOR of x1 and x2. The network must learn to ignore the rest."
    Options = NoisyXorOptions
    fresh_data = True
    relevant_inputs = ["x1", "x2"]

    def __init__(self, options: NoisyXorOptions, context: Context) -> None:
        super().__init__(options, context)
        random = np.random.default_rng([context.seed, _DATA_STREAM])
        bits = random.integers(2, size=(options.samples, options.inputs), dtype=np.int8)
        # The four patterns take turns, so that no single input says anything about the answer.
        pattern = np.arange(options.samples) % 4
        bits[:, 0], bits[:, 1] = pattern // 2, pattern % 2
        inputs = [NumberInput(name=f"x{i + 1}") for i in range(options.inputs)]
        self._split(inputs, "xor", bits, bits[:, 0] ^ bits[:, 1])

    @classmethod
    def limits(cls, options: NoisyXorOptions) -> dict[str, int]:
        return {"max_generations": 250 if options.inputs <= 10 else 450}

    @classmethod
    def rows(cls, options: NoisyXorOptions) -> int:
        return options.samples

    @classmethod
    def size(cls, options: NoisyXorOptions) -> tuple[int, int]:
        return options.inputs, 1


class Spirals(_Generated):
    title = "Two spirals"
    summary = "Tell apart the 194 points of two spirals that wind three times around each other."

    def __init__(self, options: TaskOptions, context: Context) -> None:
        super().__init__(options, context)
        place = np.arange(97)
        angle, radius = place * np.pi / 16, (104 - place) / 104
        arm = np.c_[radius * np.sin(angle), radius * np.cos(angle)]
        inputs = [NumberInput(name=name, scale=6.5) for name in "xy"]
        self._split(inputs, "spiral", np.r_[arm, -arm], np.repeat([1, 0], len(arm)))

    @classmethod
    def rows(cls, options: Any) -> int:
        return 194

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        return 2, 1


class MonksOptions(TaskOptions):
    problem: int = Field(
        1,
        ge=1,
        le=3,
        title="Problem",
        description="1: head and body have the same shape, or the jacket is red. 2: exactly two "
        "attributes have their first value. 3: a green jacket and a sword, or neither a blue "
        "jacket nor an octagonal body.",
    )


_SHAPES = ["round", "square", "octagon"]
_ROBOT = {
    "head shape": _SHAPES,
    "body shape": _SHAPES,
    "smiling": ["yes", "no"],
    "holding": ["sword", "balloon", "flag"],
    "jacket colour": ["red", "yellow", "green", "blue"],
    "tie": ["yes", "no"],
}


class Monks(_Generated):
    title = "MONK's problems"
    summary = "Learn a logical rule about the six attributes of 432 robots."
    Options = MonksOptions

    def __init__(self, options: MonksOptions, context: Context) -> None:
        super().__init__(options, context)
        robots = np.array(list(product(*(range(len(values)) for values in _ROBOT.values()))))
        head, body, _, holding, jacket, _ = robots.T
        labels, relevant = [
            ((head == body) | (jacket == 0), [0, 1, 4]),
            ((robots == 0).sum(axis=1) == 2, [0, 1, 2, 3, 4, 5]),
            (((jacket == 2) & (holding == 0)) | ((jacket != 3) & (body != 2)), [1, 3, 4]),
        ][options.problem - 1]
        inputs = [CategoryInput(name=name, categories=values) for name, values in _ROBOT.items()]
        self.relevant_inputs = [inputs[index].name for index in relevant]
        columns = zip(inputs, robots.T, strict=True)
        sensors = np.hstack([np.eye(len(item.categories))[column] for item, column in columns])
        self._split(inputs, "class", sensors, labels.astype(int))

    @classmethod
    def rows(cls, options: Any) -> int:
        return 432

    @classmethod
    def size(cls, options: Any) -> tuple[int, int]:
        return 17, 1
