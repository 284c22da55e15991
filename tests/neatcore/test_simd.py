import numba
import numpy as np
import pytest

from neatcore.network.forward import SILENT, activate
from neatcore.simd import WIDE, WIDTH, filled, gather, load, store

EXTREMES = [0.0, -0.0, 1e-310, 800.0, -800.0, np.inf, -np.inf, np.nan]
TOTALS = np.r_[np.random.default_rng(0).normal(0, 3, 40), EXTREMES]


@numba.njit(error_model="numpy")
def _both_ways(activations, totals):
    alone, together = np.empty(len(totals)), np.empty(len(totals))
    for at in range(len(totals)):
        alone[at] = activate(activations[at], totals[at])
    for at in range(0, len(totals), WIDE):
        store(together, at, activate(load(activations, at, WIDE), load(totals, at, WIDE)))
    return alone, together


@pytest.mark.parametrize("shift", range(SILENT + 1))
def test_each_place_of_a_vector_gets_exactly_what_a_number_would(shift):
    activations = (np.arange(len(TOTALS)) + shift) % (SILENT + 1.0)
    np.testing.assert_array_equal(*_both_ways(activations, TOTALS))


def test_a_vector_is_gathered_from_and_stored_at_any_place():
    @numba.njit
    def kernel(values, indices, result):
        store(result, 1, 1 - gather(values, indices, 2) / filled(2, WIDTH))

    result = np.zeros(6)
    kernel(np.arange(10.0), np.array([0, 0, 8, 2, 2, 4], np.uint32), result)
    assert result.tolist() == [0, -3, 0, 0, -1, 0]
