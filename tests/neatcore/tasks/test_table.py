import csv
import io

import numpy as np
import pytest
from typer.testing import CliRunner

from neatcore import Run, Spec
from neatcore.cli import app
from neatcore.tables import TableError, data_hash, predict_table


def table(rows=150, seed=0):
    """`kind` and `weight` follow from `size` and `colour`; `noise` says nothing."""
    random = np.random.default_rng(seed)
    size, noise = random.normal(50, 10, (2, rows)).round(2)
    colour = random.choice(["red", "blue"], rows)
    weight = (3 * size + 40 * (colour == "red")).round(2)
    kind = np.select([weight < 155, weight < 185], ["light", "=medium"], "heavy")
    columns = {"size": size, "noise": noise, "colour": colour, "weight": weight, "kind": kind}
    return {name: values.tolist() for name, values in columns.items()}


def as_csv(columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def plans(folds=None, generations=60, **options):
    options = {"target": "kind", "drop": ["weight"], **options}
    settings = {"max_generations": generations}
    return Spec(
        task="table", method="neat", settings=settings, options=options, folds=folds
    ).plans()


def evolved(columns, **options):
    run = Run(plans(**options)[0], data=as_csv(columns))
    run.advance()
    return run


@pytest.fixture(scope="module")
def classifier():
    return evolved(table())


def test_classes_are_learnt_and_scored_beside_baselines(classifier):
    result = classifier.result()
    details, counts = result.details, np.array(result.details["confusion"]["counts"])
    assert result.test_score > 0.8
    assert details["trivial_baseline"] == counts.sum(axis=1).max() / 30 < details["linear_baseline"]
    assert result.test_score == counts.trace() / counts.sum()
    assert [details[f"{part}_rows"] for part in ("training", "validation", "test")] == [96, 24, 30]
    assert details["importance"]["size"] > 0.2 > details["importance"].get("noise", 0)


def test_a_number_is_learnt_in_its_own_units():
    run = evolved(table(), target="weight", drop=["kind"])
    result = run.result()
    assert result.test_score > 0.9
    assert result.details["linear_baseline"] > 0.99
    residuals = result.details["residuals"]["residual"]
    assert result.details["mean_absolute_error"] == pytest.approx(np.abs(residuals).mean(), 1e-4)
    assert run.champion.predict([50, 50, "red"]) == pytest.approx(190, abs=15)


def _noise_of(task, rows):
    scaling = task.interface.inputs[1]
    return (rows.sensors[:, 1] * scaling.scale + scaling.offset).round(2).tolist()


def test_test_rows_influence_nothing():
    columns = table() | {"noise": [n + 0.5 for n in range(150)]}
    before = evolved(columns, generations=8, folds=3)
    for noise in _noise_of(before.task, before.task.test_rows):
        columns["size"][int(noise)], columns["colour"][int(noise)] = 1e6, "green"
    after = evolved(columns, generations=8, folds=3)
    assert after.champion == before.champion
    assert after.result().test_score < before.result().test_score


def test_folds_test_every_row_once_and_scale_by_training_rows_alone():
    columns = table() | {"noise": [n + 0.5 for n in range(150)]}
    tasks = [Run(plan, data=as_csv(columns)).task for plan in plans(folds=4)]
    assert sorted(n for t in tasks for n in _noise_of(t, t.test_rows)) == columns["noise"]
    for task in tasks:
        parts = (task.train, task.validation, task.test_rows)
        assert sorted(n for rows in parts for n in _noise_of(task, rows)) == columns["noise"]
        assert task.train.sensors[:, 0].mean() == pytest.approx(0, abs=1e-9)


def test_a_file_with_another_hash_is_refused():
    content = as_csv(table())
    plan = plans(sha256=data_hash(content))[0]
    Run(plan, data=content)
    with pytest.raises(TableError, match="not the table that the experiment used"):
        Run(plan, data=content + b"\n")


def test_prediction_matches_columns_by_name_and_agrees_with_the_champion(classifier):
    new = table(40, seed=1)
    new["size"][0], new["colour"][1] = None, "green"
    observations = zip(new["size"], new["noise"], new["colour"], strict=True)
    expected = [classifier.champion.predict(row) for row in observations]
    shuffled = {name.upper(): new[name] for name in reversed(new)}
    prediction = predict_table(classifier.champion, as_csv(shuffled).replace(b"red", b" Red"))
    assert prediction.answers == {"predicted kind": expected}
    accuracy = np.mean(np.array(expected) == new["kind"])
    notes = " ".join(prediction.notes)
    assert f"accuracy is {accuracy:.3f}" in notes
    assert "“green” did not occur" in notes
    assert "missing values (1)" in notes


def test_prediction_names_what_is_wrong_with_the_file(classifier):
    with pytest.raises(TableError, match="no column “size”"):
        predict_table(classifier.champion, b"noise,colour\n1,red\n")
    with pytest.raises(TableError, match="“big” on line 2 is not a number"):
        predict_table(classifier.champion, b"size,noise,colour\nbig,1,red\n")


def test_predict_writes_csv_in_which_text_stays_text_and_numbers_numbers(classifier, tmp_path):
    (tmp_path / "champion.json").write_text(classifier.champion.model_dump_json())
    (tmp_path / "new.csv").write_text("who;size;noise;colour\n=cmd();-1,5;50;blue\n")
    files = [str(tmp_path / name) for name in ("champion.json", "new.csv")]
    answer = CliRunner().invoke(app, ["predict", *files])
    assert list(csv.reader(io.StringIO(answer.stdout))) == [
        ["who", "size", "noise", "colour", "predicted kind"],
        ["'=cmd()", "-1,5", "50", "blue", "light"],
    ]
    refused = CliRunner().invoke(app, ["predict", files[0], str(tmp_path / "absent.csv")])
    assert refused.exit_code == 2
    assert "absent.csv" in refused.stderr
