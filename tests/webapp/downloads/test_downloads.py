import csv
import io
import json
import tomllib
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from typer.testing import CliRunner

from neatcore import Champion
from neatcore.cli import app
from neatcore.exports import FORMATS
from webapp.datasets import services as datasets
from webapp.downloads.files import EXPERIMENT_FILES
from webapp.experiments import services
from webapp.experiments.models import Generation

SPEC = {
    "task": "xor",
    "name": '=cmd|"</script>\\ θ',
    "method": "neat",
    "runs": 2,
    "settings": {"max_generations": 6, "refocus_generations": None},
    "variants": [{"name": "=1+1"}, {"name": "</script><b>", "method": "nonmating"}],
}
TABLE = (
    "a,=b,kind\n" + "".join(f"{i % 7},{i % 5},{'xy'[i % 7 > 3]}\n" for i in range(60))
).encode()


@pytest.fixture
def experiment(owner, work_off):
    launched = services.launch(owner, SPEC)
    work_off()
    return launched


@pytest.fixture
def table_experiment(owner, work_off):
    """Visible to the lab, on a table that is not."""
    table = datasets.upload(owner, "Café data.csv", TABLE)
    spec = {"task": "table", "method": "neat", "folds": 2, "settings": {"max_generations": 4}}
    launched = services.launch(owner, spec, dataset=table, visibility="lab")
    work_off()
    return launched


@pytest.fixture
def fetch(client_of, owner):
    def get(name, thing, person=owner, **query):
        response = client_of(person).get(reverse(f"downloads:{name}", args=[thing.pk]), query)
        assert response.status_code == 200
        assert response["Content-Disposition"].startswith("attachment")
        return response.getvalue()

    return get


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode(), newline="")))


def unpack(content, folder):
    with zipfile.ZipFile(io.BytesIO(content)) as bundle:
        bundle.extractall(folder)
    return folder


def rerun(folder, *arguments):
    line = ["run", str(folder / "spec.toml"), "--jobs", "1", "--out", str(folder / "again")]
    return CliRunner().invoke(app, [*line, *arguments], catch_exceptions=False)


def timeless(path):
    return [row | {"seconds": None} for row in rows(path.read_bytes())]


def test_an_archive_runs_again_to_the_same_files(experiment, work_off, fetch, tmp_path):
    services.add_seeds(experiment, 1)
    work_off()
    folder = unpack(fetch("archive.zip", experiment), tmp_path)
    assert rerun(folder).exit_code == 0
    champions = [f"run-{index}/champion.json" for index in range(6)]
    same = ["spec.toml", "manifest.json", "summary.tex", "comparisons.csv", *champions]
    for name in [*same, "generations.csv", "species.csv"]:
        assert (folder / name).read_bytes() == (folder / "again" / name).read_bytes(), name
    assert timeless(folder / "runs.csv") == timeless(folder / "again" / "runs.csv")
    assert json.loads((folder / "manifest.json").read_bytes())["seeds"] == [1, 2, 3]


def test_the_archived_spec_spells_out_every_setting(experiment, fetch, tmp_path):
    spec = tomllib.loads(
        (unpack(fetch("archive.zip", experiment), tmp_path) / "spec.toml").read_text("utf-8")
    )
    for written, stored in zip(spec["variants"], experiment.variants.all(), strict=True):
        settings = spec["settings"] | written["settings"]
        assert settings == {k: "none" if v is None else v for k, v in stored.settings.items()}


def test_a_table_travels_only_with_those_who_may_read_it(
    table_experiment, fetch, teammate, tmp_path
):
    own = unpack(fetch("archive.zip", table_experiment), tmp_path / "own")
    assert (own / "data" / "cafe-data.csv").read_bytes() == TABLE
    assert rerun(own).exit_code == 0
    assert timeless(own / "runs.csv") == timeless(own / "again" / "runs.csv")
    assert rows((own / "features.csv").read_bytes())[1]["input"] == "'=b"

    other = unpack(fetch("archive.zip", table_experiment, teammate), tmp_path / "other")
    assert not (other / "data").exists()
    assert table_experiment.dataset.sha256 in rerun(other).stderr
    assert rerun(other, "--table", str(own / "data" / "cafe-data.csv")).exit_code == 0
    assert timeless(other / "runs.csv") == timeless(other / "again" / "runs.csv")


def test_the_archive_of_a_fork_runs_again_from_where_it_forked(
    table_experiment, owner, work_off, fetch, tmp_path
):
    fork = services.fork(table_experiment.runs.last(), owner, {"weight_power": 0.5})
    work_off()
    folder = unpack(fetch("archive.zip", fork.experiment), tmp_path)
    assert rerun(folder).exit_code == 0
    assert timeless(folder / "runs.csv") == timeless(folder / "again" / "runs.csv")
    assert [row["fold"] for row in timeless(folder / "runs.csv")] == ["1"]
    assert (folder / "again" / "run-0" / "champion.json").exists()


def test_a_runs_history_is_its_share_of_the_experiments(experiment, fetch):
    run = experiment.runs.last()
    Generation.objects.filter(run=run, generation=2).update(best=None)
    history = rows(fetch("run-generations.csv", run))
    assert history == [r for r in rows(fetch("generations.csv", experiment)) if r["run"] == "3"]
    assert [int(row["generation"]) for row in history] == [1, 2, 3, 4, 5, 6]
    assert history[1]["best"] == ""
    assert sum(int(row["size"]) for row in rows(fetch("run-species.csv", run))) == 6 * 150


def test_a_champion_downloads_in_each_format_and_from_any_generation(experiment, fetch):
    run = experiment.runs.first()
    for chosen in (item for item in FORMATS.values() if item.available):
        assert fetch(f"champion.{chosen.suffix}", run) == chosen.render(run.champion.load())
    assert run.champion.generation > 1
    assert Champion.model_validate_json(fetch("champion.json", run, generation=1)).generation == 1


def test_the_tests_follow_the_chosen_baseline_and_measure(experiment, fetch):
    (test,) = rows(fetch("comparisons.csv", experiment, baseline="</script><b>", measure="links"))
    assert (test["variant"], test["baseline"], test["measure"]) == (
        "'=1+1",
        "</script><b>",
        "links",
    )


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("summary.tex", "baseline=nobody"),
        ("archive.zip", "measure=x"),
        ("champion.py", "generation=x"),
    ],
)
def test_a_bad_choice_is_refused(owner, client_of, name, query):
    launched = services.launch(owner, SPEC)
    pk = launched.runs.first().pk if name == "champion.py" else launched.pk
    url = reverse(f"downloads:{name}", args=[pk])
    assert client_of(owner).get(f"{url}?{query}").status_code == 400


def test_everything_downloads_before_any_run_has_finished(owner, client_of, fetch):
    launched = services.launch(owner, SPEC)
    launched.runs.filter(seed=2).update(status="failed", error="Boom\nTraceback")
    assert all(fetch(name, launched) for name in EXPERIMENT_FILES)
    states = [(row["status"], row["error"]) for row in rows(fetch("runs.csv", launched))]
    assert states == [("queued", ""), ("failed", "Boom")] * 2
    url = reverse("downloads:champion.json", args=[launched.runs.first().pk])
    assert client_of(owner).get(url).status_code == 404


def test_the_archives_queries_do_not_grow_with_its_runs(experiment, work_off, fetch):
    def queries():
        with CaptureQueriesContext(connection) as made:
            fetch("archive.zip", experiment)
        return len(made)

    few = queries()
    services.add_seeds(experiment, 3)
    work_off()
    assert queries() == few
