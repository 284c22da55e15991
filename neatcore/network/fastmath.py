"""Versions of exp, log and tanh that vectorise, unlike the C library's."""

import math
from typing import Any

import numpy as np

from neatcore.jit import fma, inlined
from neatcore.simd import as_exponent, where

f32 = np.float32
_LOG2_E, _LN_2, _SQRT_2 = f32(1 / math.log(2)), f32(math.log(2)), f32(math.sqrt(2))
_MANTISSA = f32(2**23)
_ROUND = f32(1.5 * 2**23)  # adding and subtracting this rounds to a whole number
# Taylor coefficients of 2**x.
_C1, _C2, _C3, _C4, _C5, _C6 = (f32(math.log(2) ** k / math.factorial(k)) for k in range(1, 7))
# A minimax fit of tanh(x) / x as a ratio of polynomials in x², which reaches 1 at the limit.
_P1, _P2, _P3, _P4 = np.array([0.134437352, 0.00357068842, 2.18795358e-05, 1.5208931e-08], f32)
_Q1, _Q2, _Q3, _Q4 = np.array([0.467770636, 0.0261609908, 0.000340979866, 8.51378104e-07], f32)
_TANH_LIMIT = f32(8.1875)
_TAYLOR = tuple(1 / math.factorial(k) for k in range(12))
_LOG2_E_64, _LN_2_HIGH, _LN_2_LOW = 1 / math.log(2), 0.6931471803691238, 1.9082149292705877e-10
_ROUND_64, _EXPONENT_BIAS = 1.5 * 2**52, 1023.0


@inlined
def _clamp(x: Any, limit: Any) -> Any:
    """NaN stays NaN."""
    x = -limit if x < -limit else x
    return limit if x > limit else x


@inlined
def tanh32(x: np.float32) -> np.float32:
    """Within 4e-7 of the exact function."""
    x = _clamp(x, _TANH_LIMIT)
    square = x * x
    above = fma(fma(fma(fma(_P4, square, _P3), square, _P2), square, _P1), square, f32(1))
    below = fma(fma(fma(fma(_Q4, square, _Q3), square, _Q2), square, _Q1), square, f32(1))
    return x * above / below


@inlined
def exp32(x: np.float32) -> np.float32:
    """Saturates near exp(±42), which keeps products clear of slow subnormal numbers."""
    power = _clamp(x * _LOG2_E, f32(60))
    whole = (power + _ROUND) - _ROUND
    rest = power - whole
    series = fma(fma(fma(fma(fma(_C6, rest, _C5), rest, _C4), rest, _C3), rest, _C2), rest, _C1)
    two_to_the_whole = np.int32(fma(whole, _MANTISSA, f32(127) * _MANTISSA)).view(np.float32)
    return fma(series, rest, f32(1)) * two_to_the_whole


@inlined
def log32(x: np.float32) -> np.float32:
    """For positive x: the exponent, plus the series of 2 atanh((m - 1) / (m + 1))."""
    exponent = np.int32((f32(x * _SQRT_2).view(np.int32) >> 23) - 127)
    mantissa = np.int32(f32(x).view(np.int32) - (exponent << 23)).view(np.float32)
    ratio = (mantissa - f32(1)) / (mantissa + f32(1))
    square = ratio * ratio
    series = fma(fma(fma(f32(2 / 7), square, f32(2 / 5)), square, f32(2 / 3)), square, f32(2))
    return fma(f32(exponent), _LN_2, ratio * series)


@inlined
def exp64(x: Any) -> Any:
    """Of a number or a vector, within a relative 1e-14. It saturates at exp(±700)."""
    x = where(x < -700.0, -700.0, x)
    x = where(x > 700.0, 700.0, x)
    shifted = fma(x, _LOG2_E_64, _ROUND_64)  # The power of two is now in the lowest bits.
    whole, c = shifted - _ROUND_64, _TAYLOR
    rest = fma(whole, -_LN_2_LOW, fma(whole, -_LN_2_HIGH, x))
    square = rest * rest
    low = fma(fma(c[3], rest, c[2]), square, rest + 1.0)
    middle = fma(fma(c[7], rest, c[6]), square, fma(c[5], rest, c[4]))
    high = fma(fma(c[11], rest, c[10]), square, fma(c[9], rest, c[8]))
    series = fma(fma(high, square * square, middle), square * square, low)
    return series * as_exponent(shifted + _EXPONENT_BIAS)
