"""The physics of poles on a cart, for many carts in lockstep.

`carts` has one column for each cart, and the rows x, ẋ, θ1, θ̇1, θ2, θ̇2 and force, in SI units.
For two poles, each `float` below is a vector of carts.
"""

import numpy as np

from neatcore.jit import fma, helper, inlined, kernel
from neatcore.simd import WIDE, WIDTH, load, store

FORCE = 6
SECONDS_PER_STEP = 0.02
GRAVITY, CART_MASS, HINGE_FRICTION = 9.8, 1.0, 2e-6
MASS_1, HALF_LENGTH_1 = 0.1, 0.5
MASS_2, HALF_LENGTH_2 = 0.01, 0.05

# Chebyshev fits of sin(x) / x and cos(x) as polynomials in x², up to 0.75 rad (43°).
_SINE = (
    0.9999999999999976,
    -0.1666666666663514,
    0.008333333326792544,
    -0.00019841264877435932,
    2.7555615894949296e-06,
    -2.4782483805614586e-08,
)
_COSINE = (
    0.999999999999968,
    -0.49999999999590705,
    0.04166666658174271,
    -0.0013888882443466753,
    2.4799375279534317e-05,
    -2.7207080755456167e-07,
)

State = tuple[float, float, float, float, float, float]


def new_carts(count: int) -> np.ndarray:
    """With spare columns, which fill the last vector."""
    return np.zeros((FORCE + 1, count + -count % WIDTH))


@inlined
def _series(c: tuple[float, ...], x: float) -> float:
    """Estrin's scheme, whose products do not wait for one another."""
    square = x * x
    high = fma(fma(c[5], x, c[4]), square, fma(c[3], x, c[2]))
    return fma(high, square, fma(c[1], x, c[0]))


@inlined
def _sine_cosine(angle: float) -> tuple[float, float]:
    """Polynomials vectorise. These are within 1e-13 for a pole that has not fallen."""
    return angle * _series(_SINE, angle * angle), _series(_COSINE, angle * angle)


@inlined
def _pole(angle: float, spin: float, mass: float, half: float) -> tuple[float, float, float, float]:
    """A pole's cosine, its drive, and the force and mass that it adds to the cart."""
    sine, cosine = _sine_cosine(angle)
    drive = fma(HINGE_FRICTION / (mass * half), spin, -GRAVITY * sine)
    force = fma(0.75 * mass * cosine, drive, mass * half * spin * spin * sine)
    return cosine, drive, force, fma(-0.75 * mass * cosine, cosine, mass)


@inlined
def _rates(state: State, force: float) -> State:
    """Wieland's equations, without cart friction as in the NEAT authors' code."""
    _, speed, angle_1, spin_1, angle_2, spin_2 = state
    cosine_1, drive_1, force_1, mass_1 = _pole(angle_1, spin_1, MASS_1, HALF_LENGTH_1)
    cosine_2, drive_2, force_2, mass_2 = _pole(angle_2, spin_2, MASS_2, HALF_LENGTH_2)
    push = (force + (force_1 + force_2)) / (CART_MASS + mass_1 + mass_2)
    turn_1 = -0.75 / HALF_LENGTH_1 * fma(push, cosine_1, drive_1)
    turn_2 = -0.75 / HALF_LENGTH_2 * fma(push, cosine_2, drive_2)
    return speed, push, spin_1, turn_1, spin_2, turn_2


@inlined
def _moved(state: State, rates: State, time: float) -> State:
    return (
        fma(rates[0], time, state[0]),
        fma(rates[1], time, state[1]),
        fma(rates[2], time, state[2]),
        fma(rates[3], time, state[3]),
        fma(rates[4], time, state[4]),
        fma(rates[5], time, state[5]),
    )


@inlined
def _runge_kutta(state: State, force: float, time: float) -> State:
    first = _rates(state, force)
    second = _rates(_moved(state, first, time / 2), force)
    third = _rates(_moved(state, second, time / 2), force)
    fourth = _rates(_moved(state, third, time), force)
    state = _moved(_moved(state, first, time / 6), second, time / 3)
    return _moved(_moved(state, third, time / 3), fourth, time / 6)


@inlined
def _move_two_poles(carts: np.ndarray, at: int, width: int) -> None:
    """The carts from column `at` on, for a constant `width`."""
    state = (
        load(carts[0], at, width),
        load(carts[1], at, width),
        load(carts[2], at, width),
        load(carts[3], at, width),
        load(carts[4], at, width),
        load(carts[5], at, width),
    )
    for _ in range(2):
        state = _runge_kutta(state, load(carts[FORCE], at, width), SECONDS_PER_STEP / 2)
    for variable, moved in enumerate(state):
        store(carts[variable], at, moved)


@helper
def _euler(carts: np.ndarray, count: int) -> None:
    """One pole without friction. Positions move with the old velocities."""
    x, speed, angle, spin, force = carts[0], carts[1], carts[2], carts[3], carts[FORCE]
    total = CART_MASS + MASS_1
    for i in range(count):
        sine, cosine = _sine_cosine(angle[i])
        thrust = (force[i] + MASS_1 * HALF_LENGTH_1 * spin[i] ** 2 * sine) / total
        inertia = HALF_LENGTH_1 * (4 / 3 - MASS_1 * cosine**2 / total)
        turn = (GRAVITY * sine - thrust * cosine) / inertia
        x[i] += SECONDS_PER_STEP * speed[i]
        speed[i] += SECONDS_PER_STEP * (thrust - MASS_1 * HALF_LENGTH_1 * turn * cosine / total)
        angle[i] += SECONDS_PER_STEP * spin[i]
        spin[i] += SECONDS_PER_STEP * turn


@kernel
def move_carts(carts: np.ndarray, count: int, poles: int) -> None:
    """One control step for the first `count` carts, with the force held."""
    if poles == 1:
        _euler(carts, count)
        return
    for at in range(0, count, WIDE):
        if count - at > WIDTH:
            _move_two_poles(carts, at, WIDE)
        else:
            _move_two_poles(carts, at, WIDTH)
