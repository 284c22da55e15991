import json
import math
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest

from neatcore import Interface
from neatcore.exports.dot import to_dot
from neatcore.exports.svg import to_svg


def parts(champion, kind):
    root = ElementTree.fromstring(to_svg(champion))
    return [item for item in root.iter() if kind in item.get("class", "").split()]


def centres(champion):
    circles = {int(n.get("data-node-id")): n.find("{*}circle") for n in parts(champion, "node")}
    return {node: (float(c.get("cx")), float(c.get("cy"))) for node, c in circles.items()}


def test_each_link_is_drawn_by_its_sign_size_and_kind(awkward_champion):
    drawn = {int(path.get("data-innovation")): path for path in parts(awkward_champion, "link")}
    assert len(drawn) == len(awkward_champion.links)
    for link in awkward_champion.links:
        classes = drawn[link.innovation].get("class").split()
        assert ("negative" in classes) == (link.weight < 0)
        assert ("recurrent" in classes) == link.recurrent
        assert ("disabled" in classes) != link.enabled
    by_size = sorted(awkward_champion.enabled_links, key=lambda link: abs(link.weight))
    widths = [float(drawn[link.innovation].get("stroke-width")) for link in by_size]
    assert widths == sorted(widths)
    assert widths[-1] > 2 * widths[0]


def test_gaussian_nodes_are_marked_and_explained(random_champion):
    champion = random_champion(Interface.plain(3, 1), False, seed=1, hidden=20, links=40)
    *marked, sample = parts(champion, "gauss")
    gaussian = {node.id for node in champion.nodes if node.activation == "gauss"}
    assert {int(node.get("data-node-id")) for node in marked} == gaussian != set()
    assert sample.get("class") == "sample gauss"


def test_names_stay_text_in_svg(awkward_champion):
    labels = [label.text for label in parts(awkward_champion, "label")]
    assert {"<b>&amp;</b>", "a\\N b ", "size = small", "bias"} <= set(labels)


@pytest.mark.parametrize("links", [0, 60, 300])
def test_a_hundred_nodes_do_not_overlap_and_stay_in_view(random_champion, links):
    champion = random_champion(Interface.plain(7, 2), True, seed=1, hidden=90, links=links)
    at, (root,) = centres(champion), parts(champion, "network")
    radius = float(root.find(".//{*}circle").get("r"))
    assert len(at) == 100
    assert all(math.dist(a, b) > 2 * radius for a, b in combinations(at.values(), 2))
    for x, y in at.values():
        assert radius <= x <= float(root.get("width")) - radius
        assert radius <= y <= float(root.get("height")) - radius


def test_signals_flow_from_left_to_right(random_champion):
    champion = random_champion(Interface.plain(3, 1), False, seed=2, hidden=12, links=50)
    at = centres(champion)
    assert all(at[link.source][0] < at[link.target][0] for link in champion.links)


def test_of_many_inputs_only_those_in_use_are_drawn(random_champion):
    champion = random_champion(Interface.plain(500, 1), False, seed=1, hidden=2, links=12)
    used = {link.source for link in champion.enabled_links if link.source < 500}
    assert {int(node.get("data-node-id")) for node in parts(champion, "input")} == used
    assert f"not shown: {500 - len(used)}" in to_svg(champion)


def test_only_the_diagram_for_a_page_depends_on_css_variables(awkward_champion):
    assert "var(" not in to_svg(awkward_champion)
    assert "var(--positive," in to_svg(awkward_champion, standalone=False)


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_every_gene_and_keeps_names_as_text(awkward_champion):
    source = to_dot(awkward_champion).encode()
    done = subprocess.run(["dot", "-Tjson"], input=source, capture_output=True, check=True)
    graph = json.loads(done.stdout)
    texts = {step.get("text") for node in graph["objects"] for step in node.get("_ldraw_", [])}
    assert {"<b>&amp;</b>", '"""; import os #', "a\\N b ", "(x -10) / 4"} <= texts
    assert len(graph["edges"]) == len(awkward_champion.links)
