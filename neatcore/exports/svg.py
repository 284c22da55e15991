"""A champion's diagram as SVG, for a file or for a page.

A page themes it through CSS variables, and finds its parts by `.node[data-node-id]` and
`.link[data-source][data-target][data-innovation]`.
"""

from collections.abc import Iterable, Iterator
from html import escape
from math import sqrt
from string import Template
from unicodedata import east_asian_width

from neatcore.champion import Champion, Link, Node
from neatcore.exports.drawing import COLOURS, node_name, sign, strengths
from neatcore.exports.layout import Layout, lay_out

Point = complex
"""x + yj, in pixels: complex numbers do the vector arithmetic."""

_MARGIN = 16
_HEADROOM = 44  # for loops that arch over the top row
_LETTER_WIDTH = 7.6
_LONGEST_LABEL = 28
_LEGEND_HEIGHT = 34
_LEGEND_SAMPLE = 26
_RING = "m8,0a6,6 0 0 0 12,0a6,6 0 0 0 -12,0"

# A colour's CSS variable has the colour's own name, except for these.
_VARIABLES = {"input": "accent-soft", "hidden": "sunken", "output": "warn-soft"}
_STYLE = Template("""
.network { font: 13px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; }
.network text { fill: $text; }
.network .backdrop { fill: $surface; }
.network .legend text, .network .unused .label { fill: $muted; }
.network .legend, .network .number { font-size: 11px; }
.network .dense .number { font-size: 9px; }
.network .link, .network .sample { fill: none; stroke: $muted; }
.network .positive { stroke: $positive; }
.network .negative { stroke: $negative; }
.network .recurrent { stroke-dasharray: 8 4; }
.network .disabled { stroke: $muted; stroke-dasharray: 1.5 4; }
.network .link:hover { stroke-opacity: 1; stroke-width: 5; }
.network .arrow { stroke: none; fill: $positive; }
.network .arrow.negative { fill: $negative; }
.network .node circle { fill: $hidden; stroke: $muted; stroke-width: 1.25; }
.network .node.gauss circle, .network .sample.gauss { stroke: $text; stroke-width: 3; }
.network .input circle { fill: $input; }
.network .output circle { fill: $output; }
.network .bias circle, .network .unused circle { fill: $surface; }
.network .unused circle { stroke-dasharray: 2 2; }
""")


def to_svg(champion: Champion, standalone: bool = True) -> str:
    """A standalone diagram has fixed colours on white, which any drawing program can read."""
    picture = _Picture(champion, lay_out(champion))
    colours = {name: f"var(--{_VARIABLES.get(name, name)}, {c})" for name, c in COLOURS.items()}
    size = f'width="{picture.width}" height="{picture.height}"'
    description = (
        f"Network diagram. Inputs: {len(champion.interface.sensors)}; "
        f"hidden nodes: {champion.hidden_nodes}; outputs: {len(champion.outputs)}; "
        f"enabled links: {len(champion.enabled_links)}."
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="network" {size} '
        f'viewBox="0 0 {picture.width} {picture.height}" role="img" aria-label="{description}">',
        f"<style>{_STYLE.substitute(COLOURS if standalone else colours)}</style>",
        *([f'<rect class="backdrop" {size}/>'] if standalone else []),
        f'<g class="{"dense" if picture.dense else "sparse"}">',
        *picture.links(),
        *picture.nodes(),
        "</g>",
        *picture.legend(),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


class _Picture:
    def __init__(self, champion: Champion, layout: Layout) -> None:
        self.layout = layout
        self.strength = strengths(champion)
        self.names = {node.id: node_name(node) for node in layout.nodes}
        self.linked = {link.source for link in champion.enabled_links}
        self.dense = layout.rows > 12 or layout.columns > 8
        self.radius = 10 if self.dense else 14
        self.key = self._key(champion)

        left = self._room_for(node for node in layout.nodes if node.activation is None)
        right = self._room_for(champion.outputs)
        gaps = layout.columns - 1
        legend_width = sum(_LEGEND_SAMPLE + _text_width(words) for _, words in self.key)
        span = max(gaps * (32 if self.dense else 72), 600 if self.dense else 380)
        self.width = round(max(left + span + right, legend_width + 2 * _MARGIN))
        column_gap = (self.width - left - right) / gaps
        row_gap = max(2 * self.radius + 6, min(64, 420 / layout.rows))
        looped = any(self._bends(link) for link in layout.links)
        top = _MARGIN + self.radius + (_HEADROOM if looped else 0)
        self.at = {
            node: complex(left + column * column_gap, top + layout.row[node] * row_gap)
            for node, column in layout.column.items()
        }
        bottom = max(point.imag for point in self.at.values()) + self.radius
        self.height = round(bottom + _MARGIN + _LEGEND_HEIGHT)

    def links(self) -> Iterator[str]:
        """Weakest first, so that the links that matter lie on top."""
        crowding = min(1, sqrt(40 / max(len(self.layout.links), 1)))
        for link in sorted(self.layout.links, key=self.strength.__getitem__):
            strength = self.strength[link]
            width = 0.8 + 3.7 * strength * max(crowding, 0.4) if link.enabled else 1.2
            faintest = max(0.55 * crowding, 0.28)
            opacity = faintest + (0.9 - faintest) * strength
            notes = ["recurrent"] * link.recurrent + ["disabled"] * (not link.enabled)
            ends = f"{self.names[link.source]} → {self.names[link.target]}"
            title = ", ".join([f"{ends}: weight {link.weight:+.3g}", *notes])
            start, *rest = curve = self._curve(link)
            yield (
                f'<path class="{" ".join(["link", sign(link), *notes])}" '
                f'data-source="{link.source}" data-target="{link.target}" '
                f'data-innovation="{link.innovation}" stroke-width="{width:.2f}" '
                f'stroke-opacity="{opacity:.2f}" '
                f'd="M{_xy(start)}{"C" if len(rest) == 3 else "L"}{_xy(*rest)}">'
                f"<title>{escape(title)}</title></path>"
            )
            if link.enabled and self._bends(link):
                yield _arrow(curve, sign(link), 4 + width, opacity)

    def nodes(self) -> Iterator[str]:
        for node in self.layout.nodes:
            name, point = self.names[node.id], self.at[node.id]
            unused = node.activation is None and node.id not in self.linked
            if node.kind == "hidden":
                # Ids grow with the run. One too long for its circle stays in the tooltip.
                text = _text(str(node.id), point - 1j, "middle", "number") * (node.id < 1000)
            elif node.kind == "output":
                text = _text(_shorten(name), point + self.radius + 8, "start", "label")
            else:
                text = _text(_shorten(name), point - self.radius - 8, "end", "label")
            title = f"{name} ({node.activation or ('not connected' if unused else node.kind)})"
            classes = ["node", node.kind, *["unused"] * unused, *["gauss"] * _is_gaussian(node)]
            yield (
                f'<g class="{" ".join(classes)}" data-node-id="{node.id}">'
                f"<title>{escape(title)}</title>"
                f'<circle cx="{point.real:.1f}" cy="{point.imag:.1f}" r="{self.radius}"/>{text}</g>'
            )

    def legend(self) -> Iterator[str]:
        yield '<g class="legend">'
        point = complex(_MARGIN, self.height - _LEGEND_HEIGHT / 2)
        for kind, words in self.key:
            if kind:
                width = 3 if kind in ("positive", "negative") else 1.5
                shape = f"M{_xy(point)}{_RING if kind == 'gauss' else 'h20'}"
                yield f'<path class="sample {kind}" stroke-width="{width}" d="{shape}"/>'
                point += _LEGEND_SAMPLE
            yield _text(words, point - 0.5j, "start", "key")
            point += _text_width(words)
        yield "</g>"

    def _key(self, champion: Champion) -> list[tuple[str, str]]:
        """The legend's entries, as (class of the sample line, words)."""
        key = [("positive", "positive"), ("negative", "negative")]
        if any(link.recurrent and link.enabled for link in self.layout.links):
            key.append(("recurrent", "recurrent"))
        if not all(link.enabled for link in self.layout.links):
            key.append(("disabled", "disabled"))
        if any(map(_is_gaussian, self.layout.nodes)):
            key.append(("gauss", "Gaussian"))
        if weights := [abs(link.weight) for link in champion.enabled_links]:
            key.append(("", f"widest: ±{max(weights):.3g}"))
        if self.layout.omitted_inputs:
            key.append(("", f"unused inputs not shown: {self.layout.omitted_inputs:,}"))
        return key

    def _room_for(self, nodes: Iterable[Node]) -> float:
        widest = max(_text_width(_shorten(self.names[node.id])) for node in nodes)
        return _MARGIN + widest + 8 + self.radius

    def _bends(self, link: Link) -> bool:
        return self.layout.column[link.source] >= self.layout.column[link.target]

    def _curve(self, link: Link) -> list[Point]:
        """A straight line forward; otherwise the four points of a cubic Bézier arch."""
        start, end = self.at[link.source], self.at[link.target]
        if not self._bends(link):
            return [start, end]
        if link.source == link.target:
            return [start, start + self.radius * (2.2 - 3j), end + self.radius * (-2.2 - 3j), end]
        along = end - start
        aside = along / abs(along) * 1j * min(24 + abs(along) / 6, _HEADROOM * 1.5)
        return [start, start + along / 5 + aside, end - along / 5 + aside, end]


def _is_gaussian(node: Node) -> bool:
    """Such a node answers most to a sum near zero, so the signs of its links read differently."""
    return node.activation == "gauss"


def _arrow(curve: list[Point], kind: str, size: float, opacity: float) -> str:
    """A head halfway along an arch, since only straight links can be read left to right."""
    a, b, c, d = curve
    middle, heading = (a + 3 * b + 3 * c + d) / 8, d + c - b - a
    step = heading / abs(heading) * size
    corners = _xy(middle + step, middle + step * (-0.7 + 0.7j), middle + step * (-0.7 - 0.7j))
    return f'<polygon class="arrow {kind}" fill-opacity="{opacity:.2f}" points="{corners}"/>'


def _text(words: str, point: Point, anchor: str, kind: str) -> str:
    return (
        f'<text class="{kind}" x="{point.real:.1f}" y="{point.imag + 4.5:.1f}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )


def _xy(*points: Point) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _shorten(name: str) -> str:
    """Cut from the middle: a category's own name comes last."""
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _text_width(words: str) -> float:
    """A generous guess, since the reader's font is unknown."""
    widths = (2 if east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in words)
    return _LETTER_WIDTH * sum(widths)
