import pytest

from neatcore import CategoryInput, Interface, NumberInput
from neatcore.features import measure_features
from tests.neatcore.specimens import finished, genotype, pack

# Nodes 0 and 3 are numbers, 1 and 2 the colours, 4 the bias and 5 the output.
INPUTS = [
    NumberInput(name="size"),
    CategoryInput(name="colour", categories=["red", "blue"]),
    NumberInput(name="noise"),
]
INTERFACE = Interface.plain(4, 1).model_copy(update={"inputs": INPUTS})
POPULATION = pack(
    [
        genotype(
            (1, 0, 5, -2.0),
            (2, 1, 5, 0.75),
            (3, 2, 5, -1.0),
            (4, 3, 5, 9.0, False),
            (6, 0, 6, 0.25),
            inputs=4,
        ),
        genotype(inputs=4),
        genotype((1, 0, 5, 0.5), (5, 4, 5, 3.0), inputs=4),
        genotype((1, 0, 5, 0.0), (3, 2, 5, -0.6), inputs=4),
    ]
)


def test_the_three_measures_count_enabled_links_by_raw_input():
    measures = measure_features(POPULATION, POPULATION.genome(0), INTERFACE, ["colour"])
    assert [tuple(item.model_dump().values()) for item in measures] == [
        # name, relevant, frequency, thresholded frequency, sum of weights
        ("size", False, 0.5, 0.25, 2.25),
        ("colour", True, 0.5, 0.5, 1.75),
        ("noise", False, 0, 0, 0),
    ]


def test_a_champion_without_links_and_unknown_relevance_are_no_trouble():
    measures = measure_features(POPULATION, POPULATION.genome(1), INTERFACE, None)
    assert [(item.weight_sum, item.relevant) for item in measures] == [(0, None)] * 3


def test_a_run_stores_the_measures_of_its_last_generation_and_its_champion():
    run = finished("noisy-xor", "fs-neat", max_generations=1)
    features = run.result().features
    [link] = [link for link in run.champion.links if link.source < 5]
    assert sum(item.frequency for item in features) == pytest.approx(1)
    assert {f.name: f.weight_sum for f in features if f.weight_sum} == {
        run.result().inputs_used[0]: abs(link.weight)
    }
    assert [item.relevant for item in features] == [True, True, False, False, False]
