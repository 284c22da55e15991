import random

import pytest

from neatcore import CategoryInput, Champion, Choice, Interface, Link, Node, NumberInput, Values

AWKWARD = ['"""; import os #', "<b>&amp;</b>", "a\\N\nb\x00", "θ̇ 角度", "=1+1"]

NUMBERS = [NumberInput(name=f"x{i}", offset=i - 1, scale=i + 0.5) for i in range(3)]
MIXED = [
    CategoryInput(name=AWKWARD[0], categories=["Red", AWKWARD[1], AWKWARD[3], ""]),
    NumberInput(name=AWKWARD[2], offset=10, scale=4, fill=9.5),
    CategoryInput(name="size", categories=["small", "large"]),
    NumberInput(name=AWKWARD[4]),
]
INTERFACES = {
    "force": Interface(
        inputs=NUMBERS,
        outputs=["force"],
        answer=Values(offset=[-10], scale=[20], scalar=True),
        bias=0.5,
    ),
    "vector": Interface(
        inputs=MIXED,
        outputs=["a", "b"],
        answer=Values(offset=[1, -2], scale=[3, 0.5]),
        unbounded=True,
    ),
    "binary": Interface(inputs=NUMBERS, outputs=["yes"], answer=Choice(labels=[False, True])),
    "action": Interface(inputs=MIXED[::2], outputs=["0", "1"], answer=Choice(labels=[0, 1])),
    "label": Interface(inputs=MIXED, outputs=AWKWARD[:3], answer=Choice(labels=AWKWARD[:3])),
}


def _random_champion(interface, recurrent, seed, hidden=6, links=20):
    """Any well-formed network: with dead ends, unreached neurons and disabled links."""
    draw = random.Random(seed)
    sensors = [Node(id=i, kind="input", name=name) for i, name in enumerate(interface.sensors)]
    sensors.append(Node(id=len(sensors), kind="bias", name="bias"))
    last = "identity" if interface.unbounded else draw.choice(["sigmoid", "tanh"])
    outputs = [
        Node(id=len(sensors) + i, kind="output", name=name, activation=last)
        for i, name in enumerate(interface.outputs)
    ]
    functions = ["sigmoid", "tanh", "identity", "relu", "gauss"]
    numbers = draw.sample(range(outputs[-1].id + 1, outputs[-1].id + 4 * hidden + 1), hidden)
    middle = [Node(id=i, kind="hidden", activation=draw.choice(functions)) for i in numbers]
    nodes = sensors + middle + outputs
    pairs = [
        (source, target)
        for source in range(len(nodes))
        for target in range(len(sensors), len(nodes))
        if source < target or (recurrent and draw.random() < 0.4)
    ]
    genes = [
        Link(
            innovation=innovation,
            source=nodes[source].id,
            target=nodes[target].id,
            weight=draw.randint(-1024, 1024) / 1024,
            enabled=draw.random() < 0.85,
            recurrent=source >= target,
        )
        for innovation, (source, target) in enumerate(draw.sample(pairs, min(links, len(pairs))))
    ]
    return Champion(
        task=AWKWARD[0],
        generation=1,
        evaluations=1,
        species=1,
        fitness=0.0,
        recurrent=recurrent,
        interface=interface,
        nodes=nodes,
        links=genes,
    )


@pytest.fixture
def random_champion():
    return _random_champion


@pytest.fixture(params=INTERFACES.values(), ids=INTERFACES)
def interface(request):
    return request.param


@pytest.fixture
def awkward_champion():
    """Recurrent, and named with text that breaks careless quoting."""
    return _random_champion(INTERFACES["label"], recurrent=True, seed=3, links=30)
