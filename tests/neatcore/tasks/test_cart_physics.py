import numpy as np
import pytest

from neatcore.tasks.cart_physics import move_carts, new_carts
from tests.neatcore import reference

# State, force and next state from an independent simulator, which matches the NEAT authors' C++
# code within 7e-16 for each step.
# fmt: off
CASES = {
    "released from 1°": (
        [0.0, 0.0, 0.017453292519943295,
         0.0, 0.0, 0.0],
        0.0,
        [-2.4977970772887975e-06, -0.00024991940464166905, 0.017508375674058295,
         0.005511222157896186, 3.763569352533679e-05, 0.0037833317618968035],
    ),
    "pushed hard": (
        [0.01743219439814871, 0.5813365333728391, 0.04565276838891068,
         -0.8157499603223962, -0.2722268576159839, -9.42420201347257],
        10.0,
        [0.030998817462278987, 0.775281461527358, 0.026547102918336042,
         -1.0957192706058678, -0.49779175921184293, -13.192684660591881],
    ),
    "about to fall": (
        [-0.014871882006185846, 0.2711168940902219, 0.1183905283168992,
         -0.16266554422163565, 0.502469317996896, 2.0650638430117896],
        -1.60186767578125,
        [-0.009782823315959647, 0.23779948594433714, 0.11597819308271082,
         -0.07869869523625028, 0.5626684578933909, 3.977218286050791],
    ),
    "balancing off centre": (
        [1.0530122190620328, -0.9293242558023939, 0.05149785900724001,
         0.003927895514124504, 0.05435650458790903, 0.003896987274133749],
        0.595703125,
        [1.0345335282297132, -0.918545005594041, 0.05156634874557637,
         0.002924706255046439, 0.0544178545700619, 0.0022710936650649697],
    ),
    "pushed back": (
        [-0.4545283795269136, 0.5521754880934389, -0.0020315782512846463,
         -0.2910762889759738, 0.5158777623299553, 3.3745307736807066],
        -6.2457275390625,
        [-0.4447029724828252, 0.43040780592923356, -0.006036747198562886,
         -0.10970127651792605, 0.6141504494997709, 6.476363088265381],
    ),
}
# fmt: on


def moved(states, forces, poles):
    carts = new_carts(len(states))
    used = carts[:, : len(states)]
    used[: 2 + 2 * poles], used[-1] = np.transpose(states), forces
    move_carts(carts, len(states), poles)
    return used[: 2 + 2 * poles].T


@pytest.mark.parametrize(("state", "force", "after"), CASES.values(), ids=CASES)
def test_one_step_of_two_poles_is_that_of_the_authors_code(state, force, after):
    assert moved([state], [force], 2)[0] == pytest.approx(after, abs=1e-12)
    assert reference.double_pole_step(state, force) == pytest.approx(after, abs=1e-12)


@pytest.mark.parametrize(
    ("poles", "ranges", "exact"),
    [
        (1, [2.4, 3, 0.21, 4], reference.single_pole_step),
        (2, [2.4, 3, 0.63, 3, 0.63, 8], reference.double_pole_step),
    ],
    ids=["one pole", "two poles"],
)
def test_polynomial_sine_and_cosine_are_exact_for_poles_that_have_not_fallen(poles, ranges, exact):
    random = np.random.default_rng(0)
    states, forces = (
        random.uniform(-1, 1, (203, len(ranges))) * ranges,
        random.uniform(-10, 10, 203),
    )
    expected = np.array(list(map(exact, states.tolist(), forces, strict=True)))
    assert moved(states, forces, poles) == pytest.approx(expected, abs=1e-12)


def test_a_cart_moves_alike_alone_and_among_others():
    states = np.random.default_rng(0).uniform(-0.5, 0.5, (37, 6))
    alone = [moved([state], [3.0], 2)[0].tolist() for state in states]
    assert moved(states, 3.0, 2).tolist() == alone
