import numpy as np
import pytest

from neatcore import SPECIES
from webapp.charts.species_picture import (
    BRIGHT,
    BRIGHTEST,
    EXTINCT,
    ORDINARY,
    run_mean_and_deviation,
    species_figure,
    species_patches,
)

MEAN_10_DEVIATION_2 = np.array([[100, 10.0, 2.0]])


def patches(*rows, minimise=False):
    """From rows of (generation, species, size, best)."""
    table = np.array([(*row, 0.0) for row in rows], SPECIES)
    return species_patches(table, MEAN_10_DEVIATION_2, minimise)


def test_a_new_species_grows_from_a_point_on_the_right():
    found = patches((1, 1, 40, 10), (2, 1, 30, 10), (2, 2, 10, 10))

    assert found[1][0].edges == [(0, 0, 100), (1, 0, 100), (2, 0, 75)]
    assert found[2][0].edges == [(1, 100, 100), (2, 75, 100)]


def test_an_extinct_species_ends_in_a_triangle():
    found = patches((1, 1, 10, 10), (1, 2, 10, 10), (2, 2, 20, 10))

    assert found[1][-1].shade == EXTINCT
    assert found[1][-1].edges == [(1, 0, 50), (2, 0, 0)]


@pytest.mark.parametrize(
    ("best", "minimise", "shade"),
    [
        (11.9, False, ORDINARY),
        (12, False, BRIGHT),
        (14, False, BRIGHTEST),
        (14, True, ORDINARY),
        (6, True, BRIGHTEST),
        (np.nan, False, ORDINARY),
    ],
)
def test_a_species_brightens_at_one_and_two_deviations(best, minimise, shade):
    assert patches((1, 1, 10, best), minimise=minimise)[1][0].shade == shade


def test_distant_generations_with_little_in_common_are_not_joined():
    found = patches((1, 1, 10, 10), (65, 80, 10, 10))

    assert [patch.shade for patch in found[1]] == [ORDINARY]
    assert found[80][0].edges == [(1, 0, 100), (65, 0, 100)]


def test_several_species_dying_at_once_leave_blocks_instead_of_wedges():
    found = patches((1, 1, 5, 10), (1, 2, 5, 10), (2, 3, 5, 10), (2, 4, 5, 10))

    assert EXTINCT not in [patch.shade for own in found.values() for patch in own]
    assert found[4][0].edges == [(1, 50, 100), (2, 50, 100)]


def test_the_runs_mean_and_deviation_are_those_of_all_its_networks():
    random = np.random.default_rng(1)
    generations = [random.normal(mean, 2, size) for mean, size in [(0, 50), (5, 150), (9, 20)]]
    rows = [(len(each), each.mean(), each.std()) for each in generations] + [(9, np.nan, np.nan)]

    everyone = np.concatenate(generations)
    assert run_mean_and_deviation(np.array(rows)) == pytest.approx(
        (everyone.mean(), everyone.std())
    )


def test_each_shade_is_one_path_that_covers_just_its_species():
    bests = {1: 12, 2: 10, 3: 12, 4: 14}
    rows = [(g, number, 25, best, 0.0) for g in range(1, 11) for number, best in bests.items()]

    traces = species_figure(np.array(rows, SPECIES), MEAN_10_DEVIATION_2, False)["data"]

    for shade, share in [(BRIGHT, 50), (BRIGHTEST, 25)]:
        [(x, y)] = [(trace["x"], trace["y"]) for trace in traces if trace.get("name") == shade.name]
        area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2  # NaN if the path has a break
        assert area == pytest.approx(10 * share, rel=0.01)


@pytest.mark.parametrize(("species", "borders"), [(20, 20), (1000, 0)])
def test_only_a_simple_picture_has_a_line_for_each_border(species, borders):
    rows = np.array([(1, number, 1, 10, 0.0) for number in range(species)], SPECIES)

    *_, lines, _ = species_figure(rows, MEAN_10_DEVIATION_2, False)["data"]

    assert np.isfinite(lines["x"]).sum() == 2 * borders
