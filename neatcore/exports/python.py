"""A champion as one Python file that needs only the standard library."""

from importlib.resources import files
from typing import Any

from neatcore.activations import SIGMOID_SLOPE
from neatcore.champion import Champion
from neatcore.exports.circuit import first_passes, live_neurons
from neatcore.interface import Choice
from neatcore.version import __version__

_HEADER = f'''"""A neural network evolved with NEAT Lab {__version__}.

    network = Network()
    answer = network.predict(observation)  # raw values, in the order of INPUTS
    network.reset()                        # between episodes
"""

import math
from typing import Any
'''


def to_python(champion: Champion) -> str:
    interface = champion.interface
    answer = interface.answer.model_dump()
    if isinstance(interface.answer, Choice):
        answer["threshold"] = interface.threshold
    constants = [
        _constant("TASK", champion.task),
        _constant("SIGMOID_SLOPE", SIGMOID_SLOPE),
        "\n# A number is one node, (value - offset) / scale; a category has one node per value.",
        _constant("INPUTS", [item.model_dump() for item in interface.inputs]),
        "# The node after the inputs.",
        _constant("BIAS", interface.bias),
        "\n# (node, activation, first pass on which it fires, [(source node, weight), ...])",
        _constant("NEURONS", [tuple(neuron) for neuron in live_neurons(champion)]),
        _constant("RECURRENT", champion.recurrent),
        _constant("FIRST_PASSES", first_passes(champion)),
        "",
        _constant("OUTPUTS", [(node.id, node.activation) for node in champion.outputs]),
        _constant("ANSWER", answer),
    ]
    source = files("neatcore.exports").joinpath("python_runtime.py").read_text(encoding="utf-8")
    code = source[source.index("ACTIVATIONS = {") :]
    return "\n".join([_HEADER, *constants, "", code])


def _constant(name: str, value: Any) -> str:
    """Users' text enters the file only here, as literals, so that it can never become code."""
    if isinstance(value, list):
        return f"{name} = [\n" + "".join(f"    {item!r},\n" for item in value) + "]"
    return f"{name} = {value!r}"
