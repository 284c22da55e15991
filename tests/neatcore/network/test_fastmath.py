import numba
import numpy as np
import pytest

from neatcore.network.fastmath import exp32, exp64, log32, tanh32


@numba.njit
def _all_three(xs):
    ys = np.empty((3, len(xs)), np.float32)
    for i in range(len(xs)):
        ys[0, i], ys[1, i], ys[2, i] = tanh32(xs[i]), exp32(xs[i]), log32(xs[i])
    return ys


def fast(name, xs):
    return _all_three(np.asarray(xs, np.float32))[["tanh", "exp", "log"].index(name)]


def test_tanh_is_within_its_stated_error_and_its_range():
    xs = np.r_[np.linspace(-12, 12, 200_001), -np.inf, np.inf, 1e30].astype(np.float32)
    assert abs(fast("tanh", xs) - np.tanh(xs.astype(float))).max() < 4e-7
    assert abs(fast("tanh", xs)).max() < 1 + 2e-7


def test_exp_is_right_to_five_digits():
    xs = np.linspace(-41, 41, 200_001, dtype=np.float32)
    assert abs(fast("exp", xs) / np.exp(xs.astype(float)) - 1).max() < 5e-6


def test_exp_saturates_instead_of_overflowing():
    assert fast("exp", [-np.inf, -1e3, 1e3, np.inf]).tolist() == [2**-60, 2**-60, 2**60, 2**60]


def test_log_is_right_to_six_digits():
    xs = np.geomspace(1e-18, 1e18, 200_001, dtype=np.float32)
    np.testing.assert_allclose(fast("log", xs), np.log(xs.astype(float)), rtol=1e-6, atol=2e-7)


@pytest.mark.parametrize("name", ["tanh", "exp"])
def test_nan_stays_nan(name):
    assert np.isnan(fast(name, [np.nan])).all()


@numba.njit
def _exp64(xs):
    return np.array([exp64(x) for x in xs])


def test_double_precision_exp_is_within_its_stated_error():
    xs = np.r_[np.linspace(-700, 700, 200_001), np.linspace(-2, 2, 200_001)]
    assert abs(_exp64(xs) / np.exp(xs) - 1).max() < 1e-14


def test_double_precision_exp_saturates_and_keeps_nan():
    low, high, zero, nan = _exp64(np.array([-np.inf, np.inf, 0, np.nan]))
    assert (low, high) == pytest.approx(np.exp([-700, 700]), rel=1e-14, abs=0)
    assert zero == 1
    assert np.isnan(nan)
