import re
import runpy
from pathlib import Path

import pytest

import neatcore

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTS = {
    "fitness_function.py": r"\[0, 1, 1, 0\]",
    "self_play.py": r"stands at 0\.(6[789]|7[0-3])",
    "table.py": r"accuracy: (0\.[89]|1\.0).*\n.*\['setosa'\]",
    "pipeline.py": r"Accuracy: (0\.[89]|1\.0)",
    "cart_pole.py": "Balanced for 500 steps",
}


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_the_example_does_what_it_says(name, capsys):
    if name == "cart_pole.py":
        pytest.importorskip("gymnasium", reason="the gym extra is not installed")
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert re.search(PRINTS[name], capsys.readouterr().out)


def test_the_plug_in_task_can_be_solved(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "plugin")
    evolved = neatcore.evolve("thermostat:Thermostat", wanted=18)
    assert evolved.solved
    assert evolved.result.test_score < 0.4
