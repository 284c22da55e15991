import inspect

import pytest

import neatcore
import neatcore.tasks

PUBLIC = [getattr(module, name) for module in (neatcore, neatcore.tasks) for name in module.__all__]


@pytest.mark.parametrize("thing", list(filter(callable, PUBLIC)), ids=lambda thing: thing.__name__)
def test_signatures_can_be_inspected_though_some_types_are_imported_lazily(thing):
    members = inspect.getmembers(thing, inspect.isfunction) if inspect.isclass(thing) else []
    for function in filter(inspect.isfunction, [thing, *dict(members).values()]):
        assert isinstance(inspect.signature(function), inspect.Signature)
