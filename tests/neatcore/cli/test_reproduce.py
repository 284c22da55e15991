import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from neatcore.analysis.reproductions import REPRODUCTIONS
from neatcore.cli import app


def neatlab(*arguments):
    return CliRunner().invoke(app, [*arguments, "--jobs", "1"])


def test_a_reproduction_is_an_ordinary_spec_with_figures_from_its_runs(tmp_path):
    out = tmp_path / "out"
    answer = json.loads(
        neatlab("reproduce", "xor", "--runs", "4", "--json", "--out", str(out)).stdout
    )
    costs = [run["evaluations"] for run in answer["runs"] if run["solved"]]
    figure = answer["reproduction"]["figures"][0]
    assert (figure["published"], figure["ours"]["value"]) == (4755, sum(costs) / len(costs))
    assert not answer["reproduction"]["full_size"]
    assert json.loads((out / "reproduction.json").read_text()) == answer["reproduction"]

    again = json.loads(neatlab("run", str(out / "spec.toml"), "--json").stdout)
    assert [run["evaluations"] for run in again["runs"] if run["solved"]] == costs


def test_other_methods_are_labelled_as_published():
    text = neatlab("reproduce", "double-pole", "--runs", "2").stdout
    ours, _, others = text.partition("published figures, not run here")
    assert "3,600, sd 2,704" in ours
    assert "ESP" in others
    assert "ESP" not in ours


def test_the_topology_study_makes_all_of_the_papers_tests(monkeypatch):
    paper = REPRODUCTIONS["initial-topology"]
    brief = {"runs": 4, "folds": None, "settings": {"max_generations": 1, "population_size": 10}}
    monkeypatch.setitem(REPRODUCTIONS, "initial-topology", replace(paper, spec=paper.spec | brief))
    report = json.loads(neatlab("reproduce", "initial-topology", "--json").stdout)["reproduction"]
    assert [len(f["tests"]) for f in report["rank_sum_tests"]] == [66] * 3 + [33] * 5 + [330] * 5
    assert len(report["points"]) == 66
    assert all(finding["comparisons"] for finding in report["findings"])


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["ablation"], "ablations"), (["xor", "--runs", "0"], "runs")]
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    result = neatlab("reproduce", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
