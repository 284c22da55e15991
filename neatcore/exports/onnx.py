"""A champion as an ONNX model, from raw values to the task's answer, for a batch of rows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from neatcore.activations import SIGMOID_SLOPE
from neatcore.champion import Champion
from neatcore.exports.circuit import Neuron, first_passes, live_neurons
from neatcore.interface import CategoryInput, Interface, NumberInput, Values
from neatcore.version import __version__

# Old enough for every maintained runtime, whichever version of `onnx` writes the file.
_OPSET, _ML_OPSET, _IR_VERSION = 17, 2, 8


class _Graph:
    """Collects operators. A tensor is its name; anything else becomes a constant."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.inputs: list[ValueInfoProto] = []
        self.outputs: list[ValueInfoProto] = []
        self._numbers = count()

    def op(self, operator: str, *operands: Any, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self._constant(item) for item in operands]
        result = f"{operator.lower()}_{next(self._numbers)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def take(self, tensor: str, columns: int | Sequence[int]) -> str:
        return self.op("Gather", tensor, np.array(columns, np.int64), axis=1)

    def join(self, *tensors: str) -> str:
        return self.op("Concat", *tensors, axis=1)

    def input(self, name: str, kind: int, width: int) -> str:
        self.inputs.append(helper.make_tensor_value_info(name, kind, ["rows", width]))
        return name

    def output(self, name: str, tensor: str, *shape: int, kind: int = TensorProto.FLOAT) -> None:
        self.nodes.append(helper.make_node("Identity", [tensor], [name]))
        self.outputs.append(helper.make_tensor_value_info(name, kind, ["rows", *shape]))

    def _constant(self, value: Any) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.float32)
        self.constants.append(numpy_helper.from_array(array, f"constant_{next(self._numbers)}"))
        return self.constants[-1].name


def to_onnx(champion: Champion) -> bytes:
    graph = _Graph()
    sensors = _encode(graph, champion.interface)
    values, ids = (_recurrent if champion.recurrent else _feed_forward)(graph, champion, sensors)
    # Choosing by a matrix gives 0 for an output that no signal reaches.
    shares = [0.5 if node.activation == "tanh" else 1.0 for node in champion.outputs]
    chosen = np.equal.outer(ids, [node.id for node in champion.outputs]) * shares
    outputs = graph.op("MatMul", values, chosen.astype(np.float32))
    outputs = graph.op("Add", outputs, [1 - share for share in shares])
    _decode(graph, champion.interface, outputs)
    graph.output("outputs", outputs, len(shares))
    graph.outputs.sort(key=lambda output: output.name == "next_state")

    opsets = {"": _OPSET} | {node.domain: _ML_OPSET for node in graph.nodes if node.domain}
    model = helper.make_model(
        helper.make_graph(graph.nodes, "champion", graph.inputs, graph.outputs, graph.constants),
        opset_imports=[helper.make_opsetid(*opset) for opset in opsets.items()],
        ir_version=_IR_VERSION,
        producer_name="NEAT Lab",
        producer_version=__version__,
    )
    interface = champion.interface.model_dump_json()
    helper.set_model_props(model, {"task": champion.task, "interface": interface})
    return model.SerializeToString()


def _encode(graph: _Graph, interface: Interface) -> str:
    """The input nodes' values, in the order of their ids."""
    numbers = {i: x for i, x in enumerate(interface.inputs) if isinstance(x, NumberInput)}
    categories = {i: x for i, x in enumerate(interface.inputs) if isinstance(x, CategoryInput)}
    parts, owners = [], list(numbers)
    if numbers:
        raw = graph.input("observation", TensorProto.FLOAT, len(numbers))
        if any(item.fill is not None for item in numbers.values()):
            fills = [np.nan if item.fill is None else item.fill for item in numbers.values()]
            raw = graph.op("Where", graph.op("IsNaN", raw), fills, raw)
        centred = graph.op("Sub", raw, [item.offset for item in numbers.values()])
        parts.append(graph.op("Div", centred, [item.scale for item in numbers.values()]))
    if categories:
        words = graph.input("categories", TensorProto.STRING, len(categories))
        for column, (owner, item) in enumerate(categories.items()):
            parts.append(_one_hot(graph, graph.take(words, [column]), item.categories))
            owners += [owner] * len(item.categories)
    return graph.take(graph.join(*parts), np.argsort(owners, kind="stable").tolist())


def _one_hot(graph: _Graph, words: str, categories: list[str]) -> str:
    # ONNX cannot fold case without a locale, so the usual spellings are listed instead.
    codes = {
        spelling: code
        for code, name in enumerate(categories)
        for spelling in (name, name.lower(), name.upper(), name.title(), name.capitalize())
    }
    code = graph.op(
        "LabelEncoder",
        words,
        domain="ai.onnx.ml",
        keys_strings=list(codes),
        values_int64s=list(codes.values()),
        default_int64=-1,
    )
    matches = graph.op("Equal", code, np.arange(len(categories), dtype=np.int64))
    return graph.op("Cast", matches, to=TensorProto.FLOAT)


def _feed_forward(graph: _Graph, champion: Champion, values: str) -> tuple[str, list[int]]:
    """Every node's value, and the node id of each column. One matrix computes each layer."""
    ids = list(range(len(champion.interface.sensors)))
    depth: dict[int, int] = {}
    layers = defaultdict(list)
    for neuron in live_neurons(champion):
        depth[neuron.id] = 1 + max(depth.get(source, 0) for source, _ in neuron.incoming)
        layers[depth[neuron.id], neuron.activation].append(neuron)
    for _, layer in sorted(layers.items()):
        values = graph.join(values, _activate(graph, champion, layer, values, ids))
        ids += [neuron.id for neuron in layer]
    return values, ids


def _recurrent(graph: _Graph, champion: Champion, sensors: str) -> tuple[str, list[int]]:
    """One step. The state is the number of passes made so far, then each neuron's value."""
    groups = defaultdict(list)
    for neuron in live_neurons(champion):
        groups[neuron.activation].append(neuron)
    neurons = [neuron for group in groups.values() for neuron in group]
    ids = [*range(len(champion.interface.sensors)), -1, *(neuron.id for neuron in neurons)]
    delays = [0, *(neuron.delay for neuron in neurons)]

    def one_pass(state: str) -> str:
        passes = graph.op("Add", graph.take(state, [0]), 1.0)
        values = graph.join(sensors, state)
        fired = [_activate(graph, champion, group, values, ids) for group in groups.values()]
        reached = graph.op("GreaterOrEqual", passes, delays)
        return graph.op("Where", reached, graph.join(passes, *fired), 0.0)

    given = graph.input("state", TensorProto.FLOAT, len(delays))
    state = one_pass(given)
    if (repeats := first_passes(champion) - 1) > 0:
        settled = state
        for _ in range(repeats):
            settled = one_pass(settled)
        state = graph.op("Where", graph.op("Equal", graph.take(given, [0]), 0.0), settled, state)
    graph.output("next_state", state, len(delays))
    return graph.join(sensors, state), ids


def _activate(
    graph: _Graph, champion: Champion, neurons: list[Neuron], values: str, ids: list[int]
) -> str:
    """The new values of neurons that share an activation."""
    bias_node = len(champion.interface.sensors)
    rows = {node: row for row, node in enumerate([*ids, bias_node])}
    weights = np.zeros((len(rows), len(neurons)), np.float32)
    for column, neuron in enumerate(neurons):
        for source, weight in neuron.incoming:
            weights[rows[source], column] += weight
    total = graph.op("Gemm", values, weights[:-1], weights[-1] * champion.interface.bias)
    match neurons[0].activation:
        case "sigmoid":
            return graph.op("Sigmoid", graph.op("Mul", total, SIGMOID_SLOPE))
        case "gauss":
            return graph.op("Exp", graph.op("Neg", graph.op("Mul", total, total)))
        case name:
            return graph.op({"tanh": "Tanh", "relu": "Relu", "identity": "Identity"}[name], total)


def _decode(graph: _Graph, interface: Interface, outputs: str) -> None:
    answer, width = interface.answer, len(interface.outputs)
    if isinstance(answer, Values):
        values = graph.op("Add", graph.op("Mul", outputs, answer.scale), answer.offset)
        if answer.scalar:
            graph.output("answer", graph.take(values, 0))
        else:
            graph.output("answer", values, width)
        return
    if width == 1:
        high = graph.op("GreaterOrEqual", graph.take(outputs, 0), interface.threshold)
        index = graph.op("Cast", high, to=TensorProto.INT64)
    else:
        index = graph.op("ArgMax", outputs, axis=1, keepdims=0)
    labels = np.array(answer.labels)
    if labels.dtype.kind in "UO":
        labels = np.array([str(label) for label in answer.labels], object)
    kind = helper.np_dtype_to_tensor_dtype(labels.dtype)
    graph.output("answer", graph.op("Gather", labels, index), kind=kind)
