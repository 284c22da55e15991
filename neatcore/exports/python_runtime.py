"""The code of a Python export. `to_python` copies all that follows the constants' declarations."""

import math
from typing import Any

SIGMOID_SLOPE: float
INPUTS: list[dict[str, Any]]
BIAS: float
NEURONS: list[tuple[int, str, int, list[tuple[int, float]]]]
RECURRENT: bool
FIRST_PASSES: int
OUTPUTS: list[tuple[int, str]]
ANSWER: dict[str, Any]


ACTIVATIONS = {
    # The logistic function, in a form that cannot overflow.
    "sigmoid": lambda x: 0.5 + 0.5 * math.tanh(0.5 * SIGMOID_SLOPE * x),
    "tanh": math.tanh,
    "identity": lambda x: x,
    "relu": lambda x: max(x, 0.0),
    "gauss": lambda x: math.exp(-x * x),
}


class Network:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget all earlier steps. Call this before each episode."""
        self._values = {neuron[0]: 0.0 for neuron in NEURONS}
        self._passes = 0

    def predict(self, observation: Any) -> Any:
        """The answer for one sequence of raw values, in the order of INPUTS."""
        if len(observation) != len(INPUTS):
            raise ValueError(f"Expected {len(INPUTS)} inputs, not {len(observation)}.")
        sensors = [x for i, value in enumerate(observation) for x in _encode(INPUTS[i], value)]
        self._values.update(enumerate([*sensors, BIAS]))
        for _ in range(FIRST_PASSES if RECURRENT and not self._passes else 1):
            self._pass()
        outputs = []
        for node, activation in OUTPUTS:
            value = self._values.get(node, 0.0)
            outputs.append((value + 1) / 2 if activation == "tanh" else value)
        return _decode(outputs)

    def _pass(self) -> None:
        self._passes += 1
        # Recurrent neurons update together, so each reads the values of the pass before.
        seen = dict(self._values) if RECURRENT else self._values
        for node, activation, delay, incoming in NEURONS:
            if not RECURRENT or delay <= self._passes:
                total = sum(seen[source] * weight for source, weight in incoming)
                self._values[node] = ACTIVATIONS[activation](total)


def _encode(item: dict, value: Any) -> list:
    if item["kind"] == "category":
        key = "" if value is None else str(value).strip().casefold()
        return [float(key == category.casefold()) for category in item["categories"]]
    if value is None or math.isnan(float(value)):
        if item["fill"] is None:
            raise ValueError(f"Input {item['name']!r} needs a number, not {value!r}.")
        value = item["fill"]
    return [(float(value) - item["offset"]) / item["scale"]]


def _decode(outputs: list) -> Any:
    if ANSWER["kind"] == "values":
        values = [y * ANSWER["scale"][i] + ANSWER["offset"][i] for i, y in enumerate(outputs)]
        return values[0] if ANSWER["scalar"] else values
    if len(outputs) == 1:
        return ANSWER["labels"][outputs[0] >= ANSWER["threshold"]]
    return ANSWER["labels"][outputs.index(max(outputs))]
