import shutil
import statistics
import subprocess

import pytest

from neatcore import Outcome, Spec, run_batch
from neatcore.analysis import Design
from neatcore.reporting.findings import Findings
from neatcore.reporting.latex import summary_latex

AWKWARD = r"[50% & \input{x}_#$^~ <é> θ 角 😀 (1)"


@pytest.fixture(scope="module")
def spec():
    variants = [{"name": "plain"}, {"name": AWKWARD, "settings": {"max_generations": 2}}]
    return Spec.parse({"task": "xor", "method": "neat", "runs": 6, "variants": variants})


@pytest.fixture(scope="module")
def outcomes(spec):
    crashed, waiting, *plans = spec.plans()
    return [Outcome(0, crashed, "failed", error="Boom"), Outcome(1, waiting), *run_batch(plans, 1)]


@pytest.fixture(scope="module")
def findings(spec, outcomes):
    return Findings(Design.of(spec), spec.resolve(), outcomes)


def test_the_summary_keeps_unsolved_runs_and_counts_crashes_apart(findings, outcomes):
    header, *rows = findings.summary_rows()
    plain, starved = (dict(zip(header, row, strict=True)) for row in rows)
    spent = [outcome.result.evaluations for outcome in outcomes[2:6]]
    assert len(set(header)) == len(header)
    assert (plain["runs"], plain["solved"], plain["crashed"]) == (4, 4, 1)
    assert plain["evaluations_mean"] == statistics.mean(spent)
    assert plain["median_evaluations"] == statistics.median(spent)
    assert (starved["runs"], starved["solved"], starved["median_evaluations"]) == (6, 0, None)
    assert "not finished, and left out: 1." in findings.caption()


def test_the_baseline_and_the_measure_can_be_chosen(spec, outcomes):
    chosen = Findings(Design.of(spec), spec.resolve(), outcomes, AWKWARD, "generations")
    header, row = chosen.comparison_rows()
    test = dict(zip(header, row, strict=True))
    assert (test["variant"], test["measure"], test["effect"]) == ("plain", "generations", 0)
    assert chosen.for_readers()["Effect"] == ["A = 0", "baseline"]


def test_latex_holds_the_figures_and_keeps_names_as_text(findings):
    table = summary_latex(findings, AWKWARD)
    assert "plain & 4/4 &" in table
    assert r"50\% \&" in table
    assert r"\input" not in table


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles_and_fits_the_page(findings, tmp_path):
    (tmp_path / "summary.tex").write_text(summary_latex(findings, AWKWARD), encoding="utf-8")
    document = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "thesis.tex").write_text(document + r"\input{summary}\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "thesis.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout
