"""The six reproductions, by name."""

from collections.abc import Iterable, Sequence
from typing import Any

from neatcore.analysis.reproductions.definition import (
    Claim,
    OtherMethod,
    Published,
    Reproduction,
    Where,
)

_PAPER_1 = "Stanley and Miikkulainen, “Evolving Neural Networks through Augmenting Topologies”"
_PAPER_2 = "Papavasileiou and Jansen, “A Comparison Between FS-NEAT and FD-NEAT”"

_NEAT = {"method": "neat"}
# The limit that paper 1 states for its ablations, and so for full NEAT beside them.
_LONG = {"max_generations": 1000}

_XOR = Reproduction(
    title="XOR",
    source=f"{_PAPER_1}, section 4.2",
    summary="Can NEAT grow the hidden node that XOR needs, and keep the network small?",
    spec={"task": "xor", **_NEAT, "runs": 100},
    published=[
        Published(_NEAT, "evaluations_to_solve", 4755, sd=2553),
        Published(_NEAT, "generations_to_solve", 32),
        Published(_NEAT, "hidden_nodes", 2.35, sd=1.11),
        Published(_NEAT, "links", 7.48),
        Published(_NEAT, "one_hidden_node", 0.22),
        Published(_NEAT, "most_evaluations", 13_459),
        Published(_NEAT, "failure_rate", 0),
    ],
)

_DOUBLE_POLE = Reproduction(
    title="Double pole",
    source=f"{_PAPER_1}, table 1",
    summary="Balance two poles on one cart, given all positions and velocities.",
    spec={"task": "double-pole", **_NEAT, "settings": _LONG, "runs": 120},
    published=[
        Published(_NEAT, "evaluations_to_solve", 3600, sd=2704),
        Published(_NEAT, "generations_to_solve", 24),
        Published(_NEAT, "most_hidden_nodes", 4),
        Published(_NEAT, "failure_rate", 0),
    ],
    others=[
        OtherMethod("Evolutionary programming", "evaluations_to_solve", 307_200),
        OtherMethod("Conventional neuroevolution", "evaluations_to_solve", 80_000),
        OtherMethod("SANE", "evaluations_to_solve", 12_600),
        OtherMethod("ESP", "evaluations_to_solve", 3800),
    ],
)

_NO_VELOCITY = Reproduction(
    title="Double pole without velocities",
    source=f"{_PAPER_1}, table 2",
    summary="The same poles with positions alone, so that the network must evolve a memory.",
    spec={"task": "double-pole-no-velocity", **_NEAT, "runs": 20},
    published=[
        Published(_NEAT, "evaluations_to_solve", 33_184, sd=21_790),
        Published(_NEAT, "generalisation", 286),
        Published(_NEAT, "failure_rate", 0),
    ],
    others=[
        OtherMethod("Cellular encoding (CE)", "evaluations_to_solve", 840_000),
        OtherMethod("Cellular encoding (CE)", "generalisation", 300),
        OtherMethod("ESP", "evaluations_to_solve", 169_466),
        OtherMethod("ESP", "generalisation", 289),
    ],
)

# Method: mean evaluations, their standard deviation where the text gives it, failure rate.
_TABLE_3: dict[str, tuple[int, int | None, float]] = {
    "neat": (3600, 2704, 0),
    "nonmating": (5557, None, 0),
    "initial-random": (23_033, None, 0.05),
    "non-speciated": (25_600, 41_704, 0.25),
    "no-growth": (30_239, None, 0.8),
}

_ABLATIONS = Reproduction(
    title="Ablations",
    source=f"{_PAPER_1}, table 3",
    summary="Take away growth, the minimal start, species or mating. Does NEAT need each?",
    spec={"task": "double-pole", "sweep": {"method": [*_TABLE_3]}, "settings": _LONG, "runs": 120},
    published=[
        figure
        for method, (evaluations, sd, failures) in _TABLE_3.items()
        for figure in (
            Published({"method": method}, "evaluations_to_solve", evaluations, sd),
            Published({"method": method}, "failure_rate", failures),
        )
    ],
    claims=[
        Claim(f"{method} needs more evaluations than neat", "cost", [({"method": method}, _NEAT)])
        for method in _TABLE_3
        if method != "neat"
    ],
)

_FD, _FS = "fd-neat", "fs-neat"
_TEN_BY_TEN: dict[str, Any] = {"task": "noisy-xor", "runs": 10, "folds": 10}

_SAMPLE_SIZE = Reproduction(
    title="Sample size",
    source=f"{_PAPER_2}, figure 1",
    summary="How many examples do FD-NEAT and FS-NEAT need to find XOR among five inputs?",
    spec={
        **_TEN_BY_TEN,
        "options": {"inputs": 5},
        "sweep": {"method": [_FD, _FS], "samples": [*range(4, 100, 4), *range(100, 1001, 100)]},
    },
    published=[
        Published({"method": _FD, "samples": 400}, "accuracy", 1, sd=0),
        Published({"method": _FD, "samples": 500}, "accuracy", 1, sd=0),
        Published({"method": _FD, "samples": 700}, "accuracy", 1, sd=0),
        Published({"method": _FS, "samples": 700}, "accuracy", 1, sd=0),
        Published({"method": _FD, "samples": 700}, "generations", 68.08, sd=9.79),
        Published({"method": _FS, "samples": 700}, "generations", 78.02, sd=11.76),
    ],
    axis="samples",
    contrasts=["method"],
)

_INPUTS, _HIDDEN = (5, 10, 20), range(11)


def _start(method: str, inputs: int, hidden: int) -> Where:
    return {"method": method, "inputs": inputs, "initial_hidden_nodes": hidden}


def _ahead(method: str, inputs: Iterable[int], hidden: Sequence[int]) -> list[tuple[Where, Where]]:
    """Pairs in which `method` has more than the other method does from the same start."""
    other = _FS if method == _FD else _FD
    return [(_start(method, k, h), _start(other, k, h)) for k in inputs for h in hidden]


_INITIAL_TOPOLOGY = Reproduction(
    title="Initial topology",
    source=f"{_PAPER_2}, figures 2 to 5",
    summary="Does starting with a hidden layer help to find two inputs among 5, 10 or 20?",
    spec={
        **_TEN_BY_TEN,
        "sweep": {"method": [_FD, _FS], "inputs": [*_INPUTS], "initial_hidden_nodes": [*_HIDDEN]},
    },
    published=[
        Published(_start(_FD, 5, 0), "accuracy", 1, sd=0),
        Published(_start(_FD, 5, 9), "accuracy", 1, sd=0),
        Published(_start(_FD, 5, 10), "accuracy", 1, sd=0),
        Published(_start(_FS, 5, 0), "accuracy", 1, sd=0),
        Published(_start(_FD, 10, 0), "accuracy", 0.87, sd=0.06),
        Published(_start(_FD, 10, 1), "accuracy", 0.87, sd=0.06),
        Published(_start(_FD, 20, 0), "accuracy", 0.80, sd=0.03),
        Published(_start(_FS, 20, 0), "accuracy", 0.72, sd=0.03),
        Published(_start(_FS, 20, 10), "accuracy", 0.79, sd=0.06),
    ],
    claims=[
        Claim(
            "Accuracy falls from 5 inputs to 10, and from 10 to 20",
            "accuracy",
            [
                (_start(method, k, h), _start(method, 2 * k, h))
                for method in (_FD, _FS)
                for k in (5, 10)
                for h in _HIDDEN
            ],
        ),
        Claim(
            "2 of 5: FD-NEAT is more accurate from 8 to 10 hidden nodes",
            "accuracy",
            _ahead(_FD, [5], _HIDDEN[8:]),
        ),
        Claim(
            "2 of 10: FS-NEAT is more accurate from 6 hidden nodes",
            "accuracy",
            _ahead(_FS, [10], [6]),
        ),
        Claim(
            "2 of 20: FS-NEAT is more accurate from 2 to 10 hidden nodes",
            "accuracy",
            _ahead(_FS, [20], _HIDDEN[2:]),
        ),
        Claim(
            "2 of 20: FD-NEAT is most accurate without a hidden layer",
            "accuracy",
            [(_start(_FD, 20, 0), _start(_FD, 20, h)) for h in _HIDDEN[1:]],
        ),
        Claim(
            "2 of 20: FS-NEAT is least accurate without a hidden layer",
            "accuracy",
            [(_start(_FS, 20, h), _start(_FS, 20, 0)) for h in _HIDDEN[1:]],
        ),
        Claim(
            "2 of 5: FS-NEAT needs more generations from 5 to 10 hidden nodes",
            "generations",
            _ahead(_FS, [5], _HIDDEN[5:]),
        ),
        Claim(
            "2 of 10: FD-NEAT needs more generations from 2 to 10 hidden nodes",
            "generations",
            _ahead(_FD, [10], _HIDDEN[2:]),
        ),
        Claim(
            "By frequency, FS-NEAT tells the relevant inputs apart better from every start",
            "frequency_gap",
            _ahead(_FS, _INPUTS, _HIDDEN),
        ),
        Claim(
            "2 of 5: by weights, FD-NEAT tells them apart better from 7 to 10 hidden nodes",
            "weight_sum_gap",
            _ahead(_FD, [5], _HIDDEN[7:]),
        ),
        Claim(
            "2 of 20: by weights, FD-NEAT tells them apart better from every start",
            "weight_sum_gap",
            _ahead(_FD, [20], _HIDDEN),
        ),
    ],
    axis="initial_hidden_nodes",
    contrasts=["method", "initial_hidden_nodes"],
)

REPRODUCTIONS = {
    "xor": _XOR,
    "double-pole": _DOUBLE_POLE,
    "double-pole-no-velocity": _NO_VELOCITY,
    "ablations": _ABLATIONS,
    "sample-size": _SAMPLE_SIZE,
    "initial-topology": _INITIAL_TOPOLOGY,
}
