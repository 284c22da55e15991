"""A champion as a Graphviz graph, with every node and gene."""

from html import escape

from neatcore.champion import Champion, Node
from neatcore.exports.drawing import COLOURS, node_name, sign, strengths
from neatcore.interface import Choice, NumberInput


def to_dot(champion: Champion) -> str:
    lines = [
        "rankdir=LR;",
        'node [style=filled, fontname="Helvetica", fontsize=11];',
        'edge [fontname="Helvetica", fontsize=9, arrowsize=0.7];',
    ]
    notes = _mappings(champion)
    for node in champion.nodes:
        parts = [node_name(node), node.activation, notes.get(node.id)]
        label = r"\n".join(_quoted(part) for part in parts if part)
        fill = COLOURS.get(node.kind, COLOURS["surface"])
        shape = "ellipse" if node.kind == "hidden" else "box"
        lines.append(f'{node.id} [label="{label}", shape={shape}, fillcolor="{fill}"];')
    lines.append(_rank("source", [node for node in champion.nodes if node.activation is None]))
    lines.append(_rank("sink", champion.outputs))
    for link, strength in strengths(champion).items():
        style = "dotted" if not link.enabled else "dashed" if link.recurrent else "solid"
        colour = COLOURS[sign(link) if link.enabled else "muted"]
        lines.append(
            f'{link.source} -> {link.target} [label="{link.weight:.3g}", style={style}, '
            f'color="{colour}", penwidth={0.6 + 3 * strength:.2f}, '
            f'tooltip="innovation {link.innovation}, weight {link.weight!r}"];'
        )
    return "digraph champion {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _mappings(champion: Champion) -> dict[int, str]:
    """By node id, how a raw value is scaled on its way in, or an output on its way out."""
    interface, notes = champion.interface, {}
    for node, owner in enumerate(interface.sensor_owners):
        item = interface.inputs[owner]
        if isinstance(item, NumberInput) and (item.offset, item.scale) != (0, 1):
            notes[node] = f"(x {0 - item.offset:+.4g}) / {item.scale:.4g}"
    answer = interface.answer
    for index, output in enumerate(champion.outputs):
        if isinstance(answer, Choice):
            if len(interface.outputs) == 1:
                low, high = answer.labels
                notes[output.id] = f"{high!r} from {interface.threshold:g}, else {low!r}"
        elif (answer.offset[index], answer.scale[index]) != (0, 1):
            notes[output.id] = f"y * {answer.scale[index]:.4g} {answer.offset[index]:+.4g}"
    return notes


def _rank(rank: str, nodes: list[Node]) -> str:
    return f"{{ rank={rank}; {' '.join(f'{node.id};' for node in nodes)} }}"


def _quoted(text: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities inside a quoted label."""
    return escape(text).replace("\\", "\\\\")
