"""Single-precision exp and log that vectorise, unlike the C library's. Both are good to 3e-7."""

import math

import numpy as np

from neatcore.jit import fma, inlined

f32 = np.float32
_LOG2_E, _LN_2, _SQRT_2 = f32(1 / math.log(2)), f32(math.log(2)), f32(math.sqrt(2))
_MANTISSA = f32(2**23)
_ROUND = f32(1.5 * 2**23)  # adding and subtracting this rounds to a whole number
# Taylor coefficients of 2**x.
_C1, _C2, _C3, _C4, _C5, _C6 = (f32(math.log(2) ** k / math.factorial(k)) for k in range(1, 7))


@inlined
def exp32(x: np.float32) -> np.float32:
    """Saturates near exp(±42), which keeps products clear of slow subnormal numbers."""
    power = x * _LOG2_E
    power = f32(-60) if power < f32(-60) else power
    power = f32(60) if power > f32(60) else power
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
