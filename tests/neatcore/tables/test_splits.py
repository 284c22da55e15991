import numpy as np
import pytest

from neatcore.tables.splits import hold_out


@pytest.mark.parametrize("seed", range(10))
def test_each_class_gives_its_share_but_never_its_last_row(seed):
    random = np.random.default_rng(seed)
    targets = random.permutation(np.repeat([0, 1, 2, 3], [100, 30, 1, 1]))
    kept, held = hold_out(targets, 0.3, True, random)
    assert sorted([*kept, *held]) == list(range(132))
    assert np.bincount(targets[held], minlength=4).tolist() == [30, 9, 0, 0]
