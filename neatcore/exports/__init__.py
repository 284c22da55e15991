"""A champion's formats. To add one, write its module and list it in `FORMATS`."""

from __future__ import annotations  # Or `inspect.signature` would need the lazy imports.

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from neatcore.champion import Champion


@dataclass(frozen=True)
class Format:
    name: str
    """`neatcore.exports.NAME` holds the function `to_NAME`."""
    title: str
    summary: str
    suffix: str
    media_type: str
    extra: str | None = None
    """The optional package that it needs, which is also the name of our extra."""

    @property
    def available(self) -> bool:
        return self.extra is None or find_spec(self.extra) is not None

    def render(self, champion: Champion) -> bytes:
        if not self.available:
            install = f"pip install 'neatlab[{self.extra}]'"
            raise ValueError(f"The {self.title} format needs an extra package: {install}")
        content = resolve_name(f"{__name__}.{self.name}:to_{self.name}")(champion)
        return content.encode() if isinstance(content, str) else content


FORMATS = {
    item.name: item
    for item in (
        Format("json", "JSON", "The whole genome, for NEAT Lab", "json", "application/json"),
        Format("python", "Python", "One file, no dependencies", "py", "text/x-python"),
        Format("onnx", "ONNX", "For any ONNX runtime", "onnx", "application/octet-stream", "onnx"),
        Format("svg", "SVG", "The diagram, for a paper", "svg", "image/svg+xml"),
        Format("dot", "DOT", "The graph, for Graphviz", "dot", "text/vnd.graphviz"),
    )
}
