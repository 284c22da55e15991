import pytest
from django.core.exceptions import PermissionDenied, ValidationError

import neatcore
from tests.undisturbed import assert_undisturbed
from webapp.accounts.models import LabPolicy
from webapp.experiments import services
from webapp.experiments.models import Champion, Checkpoint, Experiment, Generation, Run, Species


def short(**fields):
    settings = {"max_generations": 8, "population_size": 20, "stop_when_solved": False}
    return {"task": "xor", "method": "neat", "settings": settings, **fields}


def statuses(experiment):
    return list(experiment.runs.values_list("status", flat=True))


@pytest.fixture
def finished(owner, work_off):
    experiment = services.launch(owner, short())
    work_off()
    return experiment.runs.get()


def test_a_launch_queues_the_runs_that_the_command_line_would_run(owner):
    sweep = {"population_size": [20, 30], "add_node_rate": [0.1, 0.2]}
    spec = {"task": "noisy-xor", "method": "neat", "runs": 2, "seed": 7, "folds": 3, "sweep": sweep}
    experiment = Experiment.objects.get(pk=services.launch(owner, spec).pk)
    plans = neatcore.Spec.parse(spec).plans()
    assert [run.plan() for run in experiment.runs.all()] == plans == experiment.spec.plans()
    assert (experiment.status, experiment.run_count) == ("queued", 24)


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({}, "XOR"),
        ({"sweep": {"add_node_rate": [0.1, 0.2]}}, "XOR by add node rate"),
        ({"variants": [{"name": "a"}, {"name": "b"}]}, "XOR, 2 variants"),
    ],
)
def test_an_unnamed_experiment_is_named_after_what_it_compares(owner, fields, name):
    assert services.launch(owner, short(**fields)).name == name


def test_a_double_click_launches_once(owner, teammate):
    first = services.launch(owner, short(), launch_key="form-1")
    assert services.launch(owner, short(), launch_key="form-1") == first
    assert services.launch(teammate, short(), launch_key="form-1") != first
    assert services.launch(owner, short()) != services.launch(owner, short())


def test_a_launch_of_6600_runs_takes_few_queries(owner, django_assert_max_num_queries):
    with django_assert_max_num_queries(20):
        experiment = services.launch(owner, short(runs=6600))
    assert experiment.runs.count() == 6600


@pytest.mark.parametrize(
    "task", ["tripwire:Task", "gym:tripwire:Env-v0", "gym:FrozenLake-v1", "t.csv", "table", 7, None]
)
def test_code_paths_and_other_environments_are_refused_unopened(owner, task, tmp_path, monkeypatch):
    (tmp_path / "tripwire.py").write_text("import pytest; pytest.fail('It was imported.')")
    (tmp_path / "t.csv").write_text("a,b\n" + "1,0\n2,1\n" * 20)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(neatcore.SpecError):
        services.launch(owner, {"task": task})
    assert not Experiment.objects.exists()


def test_a_viewer_launches_nothing(viewer):
    with pytest.raises(PermissionDenied):
        services.launch(viewer, short())


def test_every_way_of_adding_runs_respects_the_limit(owner, finished):
    LabPolicy.objects.create(max_unfinished_runs=2)
    failed = services.launch(owner, short())
    failed.runs.update(status="failed")
    full = services.launch(owner, short(runs=2))
    for attempt in (
        lambda: services.launch(owner, short()),
        lambda: services.clone(full, owner),
        lambda: services.add_seeds(full, 1),
        lambda: services.retry(failed),
        lambda: services.extend(finished, 5),
        lambda: services.fork(finished, owner, {}),
    ):
        with pytest.raises(ValidationError, match="2 unfinished runs"):
            attempt()
    assert (Experiment.objects.count(), Run.objects.filter(status="queued").count()) == (3, 2)
    assert Experiment.objects.get(pk=full.pk).spec.runs == 2


def test_added_seeds_follow_on_in_every_variant(owner):
    experiment = services.launch(owner, short(runs=2, seed=5, sweep={"add_node_rate": [0.1, 0.2]}))
    services.add_seeds(experiment, 2)
    for variant in experiment.variants.all():
        assert list(variant.runs.values_list("seed", flat=True)) == [5, 6, 7, 8]
    assert Experiment.objects.get().spec.runs == 4


def test_a_clone_belongs_to_whoever_cloned_it_and_knows_its_parent(owner, teammate):
    original = services.launch(owner, short(runs=2, name="Trial"))
    clone = services.clone(original, teammate)
    assert (clone.owner, clone.parent, clone.name) == (teammate, original, "Trial (clone)")
    assert [run.plan() for run in clone.runs.all()] == original.spec.plans()


def test_controls_touch_only_the_runs_that_they_apply_to(owner):
    experiment = services.launch(owner, short(runs=4))
    for run, status in zip(experiment.runs.all(), ["finished", "failed", "running"], strict=False):
        Run.objects.filter(pk=run.pk).update(status=status)
    assert services.pause(experiment) == 2
    assert services.pause(experiment) == 0
    assert services.resume(experiment.runs.last()) == 1
    assert statuses(experiment) == ["finished", "failed", "paused", "queued"]
    assert services.cancel(experiment) == 2
    assert services.retry(experiment) == 1
    assert statuses(experiment) == ["finished", "queued", "cancelled", "cancelled"]


@pytest.mark.parametrize(
    ("runs", "status"),
    [
        (["finished", "failed"], "finished"),
        (["failed", "failed"], "failed"),
        (["finished", "cancelled"], "cancelled"),
        (["paused", "queued"], "queued"),
        (["queued", "running"], "running"),
    ],
)
def test_an_experiment_has_the_same_status_however_it_is_fetched(owner, runs, status):
    for run, each in zip(services.launch(owner, short(runs=2)).runs.all(), runs, strict=True):
        Run.objects.filter(pk=run.pk).update(status=each)
    experiments = Experiment.objects
    fetched = [experiments.get(), experiments.with_counts().get(), experiments.with_status().get()]
    assert [experiment.status for experiment in fetched] == [status] * 3


def test_an_extended_run_equals_one_that_was_given_that_long(finished, work_off):
    assert services.extend(finished, 12) == finished
    work_off()
    assert_undisturbed(finished, Experiment.objects.get().spec.plans()[0])
    assert finished.history.count() == 20


def test_a_solved_run_goes_on_when_extended(owner, work_off):
    run = services.launch(owner, {"task": "xor", "method": "neat"}).runs.get()
    work_off()
    run.refresh_from_db()
    assert run.solved
    services.extend(run, 3)
    work_off()
    assert Run.objects.get().generations == run.generations + 3
    assert_undisturbed(run)


def test_one_run_of_several_is_extended_apart_from_the_comparison(owner, work_off):
    experiment = services.launch(owner, short(runs=2))
    work_off()
    longer = services.extend(experiment.runs.last(), 4)
    work_off()
    assert (longer.parent, longer.experiment.parent) == (experiment.runs.last(), experiment)
    assert list(experiment.runs.values_list("generations", flat=True)) == [8, 8]
    assert longer.history.count() == 12
    assert_undisturbed(longer)


def test_a_fork_shares_its_past_changes_its_future_and_outlives_its_parent(
    finished, teammate, work_off
):
    past = list(finished.history.values_list("generation", "best", "population"))
    fork = services.fork(finished, teammate, {"population_size": 40}, launch_key="once")
    assert services.fork(finished, teammate, {"population_size": 40}, launch_key="once") == fork
    assert (fork.parent, fork.forked_at, fork.experiment.owner) == (finished, 8, teammate)
    services.delete(finished.experiment)
    work_off()
    history = list(fork.history.values_list("generation", "best", "population"))
    assert history[:8] == past
    assert (history[-1][0], history[-1][2]) == (16, 40)


@pytest.mark.parametrize(
    "settings", [{"population_size": 0}, {"populaton_size": 30}, {"method": 1}]
)
def test_a_fork_with_bad_settings_leaves_nothing_behind(finished, owner, settings):
    with pytest.raises(neatcore.SpecError):
        services.fork(finished, owner, settings)
    assert Experiment.objects.count() == 1


def test_a_run_that_has_not_begun_can_be_neither_extended_nor_forked(owner):
    run = services.launch(owner, short()).runs.get()
    with pytest.raises(ValidationError, match="finished"):
        services.extend(run, 5)
    with pytest.raises(ValidationError, match="no checkpoint"):
        services.fork(run, owner, {})


def test_deleting_leaves_no_row_behind(finished):
    services.delete(finished.experiment)
    for model in (Experiment, Run, Generation, Species, Champion, Checkpoint):
        assert not model.objects.exists()
