import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from neatcore import Spec, SpecError
from webapp.datasets import services
from webapp.datasets.models import Dataset, DatasetFile
from webapp.datasets.results import Results
from webapp.datasets.sample import add_sample
from webapp.experiments import services as experiments
from webapp.experiments.models import Experiment, Run

CONTENT = (
    "id,<b>size</b>,depth,kind\n"
    + "".join(f"{n},{n % 2 * 5 + n / 50},{n * 7 % 11}.5,{'ab'[n % 2]}\n" for n in range(40))
).encode()
QUICK = {"task": "table", "method": "neat", "settings": {"max_generations": 5}}


@pytest.fixture
def dataset(owner):
    return services.upload(owner, "shells.csv", CONTENT, visibility="lab")


def sent(content):
    return SimpleUploadedFile("new.csv", content)


def corrections(client, dataset, **changes):
    """Send the table's form as a browser would, with some fields changed."""
    form = client.get(dataset.get_absolute_url()).context["form"]
    values = {field.name: field.value() for field in form if field.value() is not None}
    return client.post(dataset.get_absolute_url(), values | changes)


def test_an_upload_is_private_and_previewed(client_of, owner, teammate):
    page = client_of(owner).post(reverse("dataset-list"), {"file": sent(CONTENT)}, follow=True)
    dataset = Dataset.objects.get()
    assert dataset.read() == CONTENT
    assert [bar["count"] for bar in dataset.preview["balance"]] == [20, 20]
    assert "looks like an identifier" in page.text
    assert "&lt;b&gt;size" in page.text
    assert "<b>size" not in page.text
    assert client_of(teammate).get(dataset.get_absolute_url()).status_code == 404


def test_an_unreadable_upload_names_the_cause_and_stores_nothing(client_of, owner):
    page = client_of(owner).post(reverse("dataset-list"), {"file": sent(b"a,b\n")})
    assert "no rows of data" in page.text
    assert not Dataset.objects.exists()


def test_the_owners_corrections_are_kept(client_of, owner, dataset):
    corrections(client_of(owner), dataset, **{"target": "depth", "use:kind": "drop"})
    dataset.refresh_from_db()
    assert dataset.options == {"target": "depth", "drop": ["kind"]}
    assert not dataset.preview["classifies"]
    corrections(client_of(owner), dataset, header="no")
    dataset.refresh_from_db()
    assert dataset.options == {"header": "no"}


def test_a_teammates_corrections_reach_their_launch_and_not_the_table(client_of, teammate, dataset):
    corrections(client_of(teammate), dataset, target="depth", launch="")
    experiment = Experiment.objects.get(owner=teammate)
    assert (experiment.spec.options["target"], experiment.run_count) == ("depth", 5)
    assert experiment.spec.options["sha256"] == dataset.sha256
    assert Dataset.objects.get().options == {}


def test_a_later_correction_changes_no_clone(owner, dataset):
    experiment = experiments.launch(owner, QUICK, dataset=dataset)
    services.correct(dataset, {"drop": ["depth"]})
    assert experiments.clone(experiment, owner).spec.options["drop"] == []


def test_what_would_fail_every_run_is_refused_at_launch(owner, dataset):
    with pytest.raises(SpecError, match="Did you mean “depth”"):
        experiments.launch(owner, QUICK | {"options": {"target": "dept"}}, dataset=dataset)
    with pytest.raises(SpecError, match="too few for 50 folds"):
        experiments.launch(owner, QUICK | {"folds": 50}, dataset=dataset)


def test_deleting_a_table_breaks_no_experiment(client_of, owner, teammate, dataset, work_off):
    experiment = experiments.launch(teammate, QUICK, dataset=dataset)
    client_of(owner).post(reverse("dataset-delete", args=[dataset.pk]))
    assert client_of(owner).get(dataset.get_absolute_url()).status_code == 404
    work_off()
    assert experiment.runs.get().test_score == 1
    experiments.delete(experiment)
    assert not DatasetFile.objects.exists()


def test_deleting_an_experiment_keeps_its_table_and_an_unused_table_goes_at_once(owner, dataset):
    experiments.delete(experiments.launch(owner, QUICK, dataset=dataset))
    assert DatasetFile.objects.exists()
    services.delete(dataset)
    assert not DatasetFile.objects.exists()


def test_a_champion_predicts_on_a_new_file(client_of, owner, viewer, dataset, work_off):
    run = experiments.launch(owner, QUICK, dataset=dataset).runs.get()
    work_off()
    url, client = reverse("run-predict", args=[run.pk]), client_of(viewer)
    new = b"depth;<b>size</b>\n5,5;0,2\n5,5;5,4\n"
    answer = client.post(url, {"predict-file": sent(new), "download": ""})
    assert answer.getvalue().decode("utf-8-sig").splitlines() == [
        "depth,<b>size</b>,predicted kind",
        '"5,5","0,2",a',
        '"5,5","5,4",b',
    ]
    assert "no column “&lt;b&gt;size" in client.post(url, {"predict-file": sent(b"depth\n1")}).text


def test_a_regression_has_residuals_for_every_held_out_row(client_of, owner, dataset, work_off):
    spec = QUICK | {"options": {"target": "depth"}, "folds": 2}
    run = experiments.launch(owner, spec, dataset=dataset).runs.first()
    work_off()
    url = reverse("run-residuals", args=[run.pk])
    for query, rows in (("", 20), ("?pooled=2", 40)):
        figure = client_of(owner).get(url + query).json()["figures"]["residuals"]
        assert len(figure["data"][0]["y"]) == rows


def test_a_new_lab_gets_one_sample_that_is_ready_to_launch(administrator):
    add_sample(administrator)
    add_sample(administrator)
    preview = Dataset.objects.get(visibility="lab").preview
    assert (preview["rows"], preview["inputs"], preview["problems"]) == (178, 13, [])


def test_the_estimate_grows_with_the_table(dataset):
    spec = Spec(task="table")
    small = services.estimate(spec, dataset)
    dataset.preview |= {"labelled": 1_000_000, "inputs": 200}
    large = services.estimate(spec, dataset)
    assert large.seconds > 100 * small.seconds
    assert large.memory > 3 * small.memory


def test_the_headline_passes_over_a_column_that_helps_by_a_lucky_row():
    falls = {"strong": [0.3, 0.2, 0], "steady": [0.01, 0.01, 0.01], "lucky": [0.02, 0.01, -0.01]}
    runs = [
        Run(inputs_used=list(falls), details={"importance": dict(zip(falls, own, strict=True))})
        for own in zip(*falls.values(), strict=True)
    ]
    assert Results(runs, runs).trusted_columns == ["strong", "steady"]
