"""What the SVG and DOT diagrams share: colours, widths and names."""

from neatcore.champion import Champion, Link, Node

# Blue and vermilion from Okabe and Ito's palette, which stay apart in all common colour blindness.
COLOURS = {
    "positive": "#0072b2",
    "negative": "#d55e00",
    "input": "#cfe5f5",
    "hidden": "#e9ecf1",
    "output": "#ffe2a8",
    "text": "#1c2430",
    "muted": "#667085",
    "surface": "#ffffff",
}


def sign(link: Link) -> str:
    return "negative" if link.weight < 0 else "positive"


def strengths(champion: Champion) -> dict[Link, float]:
    """Each link's weight in size, as a share of the largest enabled one; 0 if it is disabled."""
    largest = max((abs(link.weight) for link in champion.enabled_links), default=0) or 1
    return {link: abs(link.weight) / largest * link.enabled for link in champion.links}


def node_name(node: Node) -> str:
    """One line of printable text: a user's column name may hold what XML and DOT cannot."""
    name = node.name or ("bias" if node.kind == "bias" else f"node {node.id}")
    return "".join(letter if letter.isprintable() else " " for letter in name)
