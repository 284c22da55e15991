import sys
from pathlib import Path

import pytest

from neatcore import Spec, SpecError, evolve
from neatcore.tasks import find_task, plugins, registered_tasks

EXAMPLE = Path(__file__).parents[3] / "examples" / "plugin"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    plugins.installed.cache_clear()
    plugins.working.cache_clear()


def test_a_package_registers_a_task_and_a_broken_one_harms_no_other(folder):
    (info := folder / "own-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: own\nVersion: 1.0\n")
    points = ["thermostat = thermostat:Thermostat", "broken = absent:Task", "xor = absent:Task"]
    (info / "entry_points.txt").write_text("\n".join(["[neatlab.tasks]", *points]))
    sys.path += [str(folder), str(EXAMPLE)]
    plugins.installed.cache_clear()
    plugins.working.cache_clear()
    tasks = registered_tasks()
    assert "wanted" in tasks["thermostat"].Options.model_fields
    assert "broken" not in tasks
    assert tasks["xor"].__module__ == "neatcore.tasks.xor"
    with pytest.raises(SpecError, match="No module named 'absent'"):
        Spec.parse({"task": "broken"})


def test_a_function_in_the_working_folder_is_a_task(folder):
    (folder / "mine.py").write_text("def high(network):\n    return network([1])[0]\nvalue = 1\n")
    assert evolve("mine:high", 1, 1, goal=0.9, method="neat").solved
    with pytest.raises(ValueError, match="subclass of Task or a fitness function"):
        find_task("mine:value")
