import json
from pathlib import Path

import pytest

from neatcore import exports
from neatcore.exports.json import read_champion

FILE = "out/run-0/champion.json"


@pytest.fixture
def champion(neatlab):
    neatlab("run xor --method neat --out out")
    return read_champion(Path(FILE))


@pytest.mark.parametrize("name", exports.FORMATS)
def test_standard_output_is_the_export_byte_for_byte(neatlab, champion, name):
    if extra := exports.FORMATS[name].extra:
        pytest.importorskip(extra)
    printed = neatlab(f"export {FILE} --format {name}").stdout_bytes
    assert printed == exports.FORMATS[name].render(champion)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "version 2 of the champion format"),
        ({"format": "other"}, "not a champion file"),
        ({"nodes": []}, "must begin with the interface's inputs"),
    ],
)
def test_a_faulty_champion_is_refused_with_the_cause(neatlab, champion, change, words):
    Path("odd.json").write_text(json.dumps(champion.model_dump(mode="json") | change))
    assert words in neatlab("export odd.json --format svg", status=2).stderr


def test_other_bad_input_is_refused_with_the_cause(neatlab, champion, monkeypatch):
    assert "Invalid JSON" in neatlab("export out/runs.csv --format svg", status=2).stderr
    assert "No such file" in neatlab("export absent.json --format svg", status=2).stderr
    assert "'python'" in neatlab(f"export {FILE} --format pyton", status=2).stderr
    monkeypatch.setattr(exports, "find_spec", lambda name: None)
    assert "neatlab[onnx]" in neatlab(f"export {FILE} --format onnx", status=2).stderr
