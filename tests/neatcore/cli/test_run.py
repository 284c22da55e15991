import csv
import errno
import hashlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import neatcore
from neatcore.exports.json import read_champion
from tests.lab import PATIENCE, ROOT, wait_for
from tests.neatcore import unruly

SWEEP = """
task = "noisy-xor"
method = "neat"
runs = 2
folds = 2
settings = { max_evaluations = 300, refocus_generations = "none" }
options = { samples = 40 }
sweep = { population_size = [20, 30] }
variants = [{ name = "=1+1" }, { method = "fd-neat", options = { inputs = 3 } }]
"""
TABLE = "a,b,kind\n" + "".join(f"{i % 7},{i % 5},{'xy'[i % 7 > 3]}\n" for i in range(60))


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_json_is_one_object_with_the_documented_fields(neatlab):
    done = neatlab("run xor --method neat --runs 3 --seed 5 --json")
    printed = json.loads(done.stdout)
    assert list(printed) == ["runs", "summary"]
    assert [run["seed"] for run in printed["runs"]] == [5, 6, 7]
    first = printed["runs"][0]
    assert (first["fold"], first["solved"], first["test_score"]) == (None, True, None)
    assert first["evaluations"] == 150 * first["generations"]
    assert {"seconds", "fitness", "inputs_used"} <= first.keys()
    assert printed["summary"]["solved"] == 3
    assert "3/3 runs, 3 solved" in done.stderr


def test_people_get_a_table_and_a_sentence_for_each_comparison(neatlab):
    assert "Solved        yes" in neatlab("run xor --method neat").stdout
    Path("s.toml").write_text('task = "xor"\nruns = 4\nsweep = { method = ["neat", "nonmating"] }')
    printed = neatlab("run s.toml").stdout
    assert "p (Holm)" in printed
    assert "“nonmating”" in printed


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("xorr", ["Unknown task 'xorr'", "'xor'"]),
        ("xor --method naet", ["Did you mean 'neat'"]),
        ("xor --set populaton_size=9 --set crossover_rate=7", ["'population_size'", "0 to 1"]),
        ("xor --set population_size", ["KEY=VALUE"]),
        ("xor --set weight_power=NaN", ["weight_power"]),
        ("xor --set seed=abc --runs 0", ["seed: ", "runs: "]),
        ("xor --folds 5", ["Only tables have folds"]),
        ("xor --jobs 0", ["--jobs"]),
        ("xor --out table.csv", ["is a file"]),
        ("absent.toml", ["absent.toml: No such file"]),
        ("broken.toml", ["not valid TOML", "line 1"]),
        ("table.csv --target knid", ["knid", "kind"]),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(neatlab, line, words):
    Path("broken.toml").write_text("task = xor\n")
    Path("table.csv").write_text(TABLE)
    done = neatlab(f"run {line}", status=2)
    assert done.stdout == ""
    assert [word for word in words if word not in done.stderr] == []


def test_out_holds_champions_and_tables_that_agree(neatlab):
    Path("sweep.toml").write_text(SWEEP)
    neatlab("run sweep.toml --out out")
    runs, generations = rows("out/runs.csv"), rows("out/generations.csv")
    assert [run["run"] for run in runs] == [str(index) for index in range(16)]
    assert runs[0]["variant"] == generations[0]["variant"] == "'=1+1, population_size=20"
    for run in runs:
        history = [row for row in generations if row["run"] == run["run"]]
        assert history[-1]["evaluations"] == run["evaluations"]
        assert history[0]["population"] == run["population_size"]
        assert len(history) == int(run["generations"])
        assert [path.name for path in Path("out", f"run-{run['run']}").iterdir()] == [
            "champion.json"
        ]
        champion = read_champion(Path("out", f"run-{run['run']}", "champion.json"))
        assert champion.fitness == float(run["fitness"])
        assert champion.inputs_used == json.loads(run["inputs_used"])
    assert len(rows("out/species.csv")) == sum(int(row["species"]) for row in generations)
    assert len(rows("out/features.csv")) == sum(int(run["inputs"]) for run in runs)
    assert (len(rows("out/summary.csv")), len(rows("out/comparisons.csv"))) == (4, 3)


def test_the_written_spec_gives_the_same_numbers_though_defaults_change(numbers_of, monkeypatch):
    Path("sweep.toml").write_text(SWEEP)
    first = numbers_of("sweep.toml --out out")
    monkeypatch.setitem(neatcore.METHODS, "neat", neatcore.METHODS["no-growth"])
    assert numbers_of("out/spec.toml") == first
    assert numbers_of("sweep.toml") != first


def test_the_written_spec_keeps_an_option_that_is_switched_off(numbers_of):
    function = f"{unruly.__name__}:first_output --set inputs=2 --set outputs=1"
    first = numbers_of(f"{function} --method neat --set max_generations=2 --out out")
    assert 'goal = "none"' in Path("out/spec.toml").read_text()
    assert numbers_of("out/spec.toml") == first


def test_flags_win_over_every_part_of_a_spec_file(numbers_of):
    Path("sweep.toml").write_text(SWEEP)
    runs = numbers_of("sweep.toml --runs 1 --seed 9 --set population_size=300 --set inputs=4")
    facts = [(run["seed"], run["generations"], len(run["features"])) for run in runs]
    assert facts == [(9, 1, 4)] * 4


def test_earlier_results_are_never_overwritten(neatlab):
    neatlab("run xor --method neat --out out")
    before = Path("out/runs.csv").read_text()
    assert "already holds" in neatlab("run xor --seed 2 --out out", status=2).stderr
    assert Path("out/runs.csv").read_text() == before


def test_a_rerun_asks_for_a_missing_table_and_checks_its_hash(neatlab, numbers_of):
    table = Path("table.csv")
    table.write_bytes(TABLE.encode())
    first = numbers_of("table.csv --method neat --set max_generations=3 --out out")
    assert numbers_of("out/spec.toml") == first
    table = table.rename("moved.csv")
    asked = neatlab("run out/spec.toml", status=2).stderr
    assert "--table" in asked
    assert hashlib.sha256(TABLE.encode()).hexdigest() in asked
    assert numbers_of("out/spec.toml --table moved.csv") == first
    table.write_text(TABLE + "1,1,x\n")
    assert "not the table" in neatlab("run out/spec.toml --table moved.csv", status=2).stderr


def test_a_crash_is_counted_apart_and_exits_1(neatlab):
    line = f"run {unruly.NAME} --method neat --seed {unruly.RAISES} --runs 2 --json --out out"
    done = neatlab(line, status=1)
    printed = json.loads(done.stdout)
    assert [run["seed"] for run in printed["runs"]] == [unruly.RAISES + 1]
    assert (printed["summary"]["runs"], printed["summary"]["crashed"]) == (1, 1)
    assert "the task broke" in done.stderr
    assert rows("out/runs.csv")[0]["error"] == "ZeroDivisionError: the task broke"


def test_a_cold_compile_is_announced(neatlab, monkeypatch):
    neatlab("run xor --method neat")
    assert "Compiling" not in neatlab("run xor --method neat").stderr
    monkeypatch.setattr(neatcore, "is_warm", lambda: False)
    assert "Compiling" in neatlab("run xor --method neat").stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_keeps_finished_runs_and_the_best_of_the_one_under_way(tmp_path, jobs):
    line = (
        f"run {unruly.NAME} --method neat --seed {unruly.DAWDLES - 1} --runs 2 --jobs {jobs} "
        "--json --out"
    )
    command = [sys.executable, "-c", "from neatcore.cli import app; app()", *line.split(), tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, process_group=0) as process:
        champions = [tmp_path / f"run-{index}" / "champion.json" for index in range(2)]
        slow = champions[1].with_name("generations.part")
        wait_for(lambda: process.poll() is not None or all(map(Path.exists, champions)))
        seen = slow.stat().st_size
        wait_for(lambda: slow.stat().st_size > seen)
        os.killpg(process.pid, signal.SIGINT)
        printed = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert process.returncode == 130
    assert [run["seed"] for run in printed["runs"]] == [unruly.DAWDLES - 1]
    assert [run["status"] for run in rows(tmp_path / "runs.csv")] == ["finished", "cancelled"]
    assert read_champion(tmp_path / "run-1" / "champion.json").generation >= 1
    assert rows(tmp_path / "generations.csv")[-1]["run"] == "1"


def test_results_are_saved_even_if_nobody_reads_the_output(neatlab, monkeypatch):
    def closed_pipe(*_):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr("neatcore.cli.results.print_results", closed_pipe)
    neatlab("run xor --out kept", status=1)
    assert len(rows(Path("kept/runs.csv"))) == 1


def test_help_imports_nothing_heavy():
    code = "import sys, webapp.site.cli; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "typer" in loaded
    assert not {"numpy", "numba", "pydantic", "django", "celery", "scipy"} & set(loaded)
