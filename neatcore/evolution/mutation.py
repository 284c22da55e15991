"""Mutations of weights and of structure."""

from typing import Any, NamedTuple

import numpy as np

from neatcore.evolution.randomness import ahead, below, chance, skip, uniform
from neatcore.genome.editing import (
    Draft,
    delete_link,
    has_link,
    insert_link,
    insert_node,
    is_output,
    node_id,
)
from neatcore.genome.innovation import NEW_LINK, NEW_NODE, NEW_RECURRENT_LINK, look_up
from neatcore.genome.order import closes_loop, connect
from neatcore.jit import helper, inlined

LINK_TRIES = 20
MOST_NEW_LINKS, MOST_NEW_NODES = 2, 1
"""How far one offspring can grow."""


class Breeder(NamedTuple):
    """What every operator needs besides the genome."""

    rules: Any
    tally: Any
    stream: Any
    ledger: np.ndarray


@inlined
def _vary(
    links: np.ndarray, perturb: float, replace: float, power: float, limit: float, stream: Any
) -> None:
    state = stream.state
    for index, link in enumerate(links):
        draw, noise = ahead(state, index)
        kept, changed = (draw < perturb) | (draw >= perturb + replace), draw < perturb + replace
        weight = link.weight * kept + (2.0 * noise - 1.0) * power * changed
        link.weight = min(max(weight, -limit), limit)
    skip(stream, len(links))


@inlined
def mutate_weights(draft: Draft, breeder: Breeder) -> None:
    rules, count = breeder.rules, draft.size.links
    perturb_all = chance(breeder.stream, rules.perturb_all_rate)
    power = rules.weight_power
    if rules.weight_power_span > 1:
        power /= rules.weight_power_span ** uniform(breeder.stream)
    links, limit = draft.links[:count], rules.weight_limit
    if not perturb_all:
        _vary(links, rules.perturb_rate, rules.replace_rate, power, limit, breeder.stream)
        return
    # The newest genes of a large genome have had least time to settle.
    settled = int(0.8 * count) + 1 if count >= 10 else count
    _vary(links[:settled], 1.0, 0.0, power, limit, breeder.stream)
    _vary(links[settled:], 0.5, 0.2, power, limit, breeder.stream)


@helper
def _pick_link(draft: Draft, breeder: Breeder, for_split: bool) -> int:
    """A random link that may be split, or else one that leaves an input; -1 if there is none."""
    chosen, seen, bias = -1, 0, draft.sensors - 1
    for index in range(draft.size.links):
        link = draft.links[index]
        if link.enabled and (link.source != bias if for_split else link.source < bias):
            seen += 1
            if below(breeder.stream, seen) == 0:
                chosen = index
    return chosen


@helper
def add_node(draft: Draft, breeder: Breeder) -> None:
    """Split a link: weight 1 into the new node, and the old weight out of it."""
    index = _pick_link(draft, breeder, np.bool_(True))
    if index < 0:
        return
    link, tally = draft.links[index], breeder.tally
    change = look_up(
        breeder.ledger, tally.generation, np.int64(NEW_NODE), link.innovation, np.int64(0)
    )
    if change.number == 0:
        change.number, change.node = tally.next_innovation, tally.next_node
        tally.next_innovation += 2
        tally.next_node += 1
    link.enabled, slot = False, np.int64(link.target)
    insert_node(draft, slot, change.node, breeder.rules.hidden_activation)
    source, target, weight = np.int64(link.source), np.int64(link.target), link.weight
    insert_link(draft, change.number, source, slot, 1.0, link.recurrent)
    insert_link(draft, change.number + 1, slot, target, weight, np.bool_(False))


@helper
def add_link(draft: Draft, breeder: Breeder) -> None:
    """Join two nodes that no gene joins. A link that loops or leaves an output is recurrent."""
    stream, tally = breeder.stream, breeder.tally
    recurrent = chance(stream, breeder.rules.recurrent_link_rate)
    for _ in range(LINK_TRIES):
        target = draft.sensors + below(stream, draft.size.nodes)
        self_link = recurrent and chance(stream, 0.5)
        source = target if self_link else below(stream, draft.sensors + draft.size.nodes)
        if has_link(draft, source, target):
            continue
        if (is_output(draft, source) or closes_loop(draft, source, target)) != recurrent:
            continue
        kind = NEW_RECURRENT_LINK if recurrent else NEW_LINK
        ends = node_id(draft, source), node_id(draft, target)
        change = look_up(breeder.ledger, tally.generation, kind, *ends)
        if change.number == 0:
            change.number, change.weight = tally.next_innovation, 2.0 * uniform(stream) - 1.0
            tally.next_innovation += 1
        connect(draft, change.number, source, target, change.weight, recurrent)
        return


@helper
def remove_input_link(draft: Draft, breeder: Breeder) -> None:
    index = _pick_link(draft, breeder, np.bool_(False))
    if index >= 0:
        delete_link(draft, index)


@helper
def toggle_link(draft: Draft, breeder: Breeder) -> None:
    """Switch a random link, but never cut off its source."""
    if draft.size.links == 0:
        return
    link = draft.links[below(breeder.stream, draft.size.links)]
    leaving = 0
    for index in range(draft.size.links):
        leaving += draft.links[index].enabled and draft.links[index].source == link.source
    link.enabled = not link.enabled or leaving == 1


@helper
def reenable_link(draft: Draft) -> None:
    for index in range(draft.size.links):
        if not draft.links[index].enabled:
            draft.links[index].enabled = True
            return


@inlined
def mutate(draft: Draft, breeder: Breeder) -> None:
    rules, stream = breeder.rules, breeder.stream
    if rules.reenable_each_rate:
        for link in draft.links[: draft.size.links]:
            link.enabled = link.enabled or chance(stream, rules.reenable_each_rate)
    if chance(stream, rules.remove_input_rate):
        remove_input_link(draft, breeder)
    if chance(stream, rules.add_node_rate):
        add_node(draft, breeder)
    elif chance(stream, rules.add_link_rate):
        add_link(draft, breeder)
    else:
        if chance(stream, rules.weight_mutation_rate):
            mutate_weights(draft, breeder)
        if chance(stream, rules.toggle_rate):
            toggle_link(draft, breeder)
        if chance(stream, rules.reenable_rate):
            reenable_link(draft)
