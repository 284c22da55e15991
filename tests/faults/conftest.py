import pytest

from tests.faults.stack import Stack

HASTY = {
    "NEATLAB_LEASE_SECONDS": 2,
    "NEATLAB_SLICE_SECONDS": 0.1,
    "NEATLAB_GENERATION_DEADLINE_SECONDS": 6,
}


def _running(folder, *servers):
    with Stack(folder / "data", *servers, **HASTY) as stack:
        yield stack


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    yield from _running(tmp_path_factory.mktemp("embedded"))


@pytest.fixture(scope="module")
def shared(tmp_path_factory, postgres, redis):
    yield from _running(tmp_path_factory.mktemp("shared"), postgres, redis)


@pytest.fixture
def stack(request):
    return request.getfixturevalue(request.param)
