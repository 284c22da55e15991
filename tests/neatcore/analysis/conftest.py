import pytest

from neatcore import RunResult


@pytest.fixture
def result():
    """Build a run that solved after `cost` evaluations, or spent 1,000 in vain without one."""

    def build(cost=None, **fields):
        defaults = {
            "seed": 1,
            "fold": None,
            "solved": cost is not None,
            "evaluations": cost or 1000,
            "evaluations_to_solve": cost,
            "generations": 10,
            "seconds": 0.1,
            "fitness": 1.0,
            "test_score": None,
            "hidden_nodes": 1,
            "links": 5,
            "features": [],
        }
        return RunResult.model_construct(**defaults | fields)

    return build
