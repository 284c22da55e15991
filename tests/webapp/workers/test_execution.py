import numpy as np
import pytest
from django.db import OperationalError

import neatcore
from neatcore.tasks import Scores
from neatcore.tasks.xor import Xor
from tests.undisturbed import assert_undisturbed
from webapp.datasets.services import upload
from webapp.experiments import services
from webapp.experiments.models import Checkpoint, Run
from webapp.workers import execution, queue, recording
from webapp.workers.leases import released


@pytest.fixture
def at_generation(monkeypatch, settings):
    """Do something once, in the middle of that generation. Each stretch is three generations."""
    advance, evaluate = neatcore.Run.advance, Xor.evaluate
    current, actions = [], {}

    def in_threes(run, *seconds):
        current[:] = [run]
        return advance(run, generations=3) if seconds else advance(run)

    def interrupted(task, networks, seed):
        actions.pop(current[0].generation, lambda: None)()
        return evaluate(task, networks, seed)

    monkeypatch.setattr(neatcore.Run, "advance", in_threes)
    monkeypatch.setattr(Xor, "evaluate", interrupted)
    settings.SLICE_SECONDS = 1000
    return actions.__setitem__


def test_a_finished_run_holds_the_engines_result_and_history(launch, work_off):
    launch(task="noisy-xor", folds=2, generations=5)
    work_off()
    for run in Run.objects.all():
        engine = neatcore.Run(run.plan())
        engine.advance()
        assert run.result() == engine.result().model_copy(update={"seconds": run.seconds})
        assert run.champion.load() == engine.champion
        assert run.stored_bytes > len(run.checkpoints.get().data)
        assert_undisturbed(run)


def test_taking_turns_changes_nothing(launch, work_off, at_generation, monkeypatch):
    monkeypatch.setattr(execution, "_end_of_slice", lambda overhead_began: 0)
    monkeypatch.setattr(queue, "must_give_way", lambda run: True)
    run = launch().runs.get()
    work_off()
    assert Run.objects.get().fence == 20
    assert_undisturbed(run)


def test_a_pause_saves_every_generation(launch, work_off, at_generation):
    run = launch().runs.get()
    at_generation(8, lambda: services.pause(run))
    work_off()
    run.refresh_from_db()
    assert (run.status, run.generations, run.checkpoints.get().generation) == ("paused", 9, 9)
    assert run.progress == 0.3
    services.resume(run)
    work_off()
    assert_undisturbed(run)


def test_a_cancelled_run_keeps_what_was_published_and_no_more(launch, work_off, at_generation):
    run = launch().runs.get()
    at_generation(8, lambda: services.cancel(run))
    work_off()
    run.refresh_from_db()
    assert (run.status, run.generations, run.history.count()) == ("cancelled", 6, 6)
    assert run.champion


def test_a_deleted_run_is_dropped(launch, work_off, at_generation):
    experiment = launch()
    at_generation(8, lambda: services.delete(experiment))
    work_off()
    assert not Run.objects.exists()
    assert not Checkpoint.objects.exists()


def test_history_past_the_checkpoint_is_replaced(launch, work_off, at_generation):
    run = launch().runs.get()
    at_generation(5, lambda: services.pause(run))
    work_off()
    services.resume(run)
    at_generation(20, lambda: Run.objects.update(**released()))
    work_off()
    assert_undisturbed(run)


@pytest.mark.parametrize("error", [ZeroDivisionError("no\0 luck"), SystemExit("no luck")])
def test_a_task_that_raises_fails_its_run_alone_and_can_be_retried(
    launch, work_off, at_generation, error
):
    def trouble():
        raise error

    experiment = launch(runs=2)
    at_generation(8, trouble)
    work_off()
    run = experiment.runs.get(status="failed")
    assert run.cause == f"{type(error).__name__}: no luck"
    assert "Traceback" in run.error
    assert run.history.count() == run.generations == 7
    assert experiment.counts["finished"] == 1
    services.retry(experiment)
    work_off()
    assert_undisturbed(run)


def test_a_full_disk_is_not_held_against_the_run(launch, work_off, monkeypatch):
    def full_once(*_):
        monkeypatch.undo()
        raise OperationalError("database or disk is full")

    run = launch().runs.get()
    monkeypatch.setattr(recording, "store_checkpoint", full_once)
    work_off()
    assert Run.objects.get().fence == 4
    assert_undisturbed(run)


def test_a_fork_fails_only_if_its_origin_is_damaged_too(launch, owner, work_off, at_generation):
    parent = launch(generations=6).runs.get()
    work_off()
    sound, damaged, hopeless = (services.fork(parent, owner, {"add_node_rate": 0.5}) for _ in "123")
    services.pause(sound)
    services.pause(hopeless)
    at_generation(8, lambda: services.pause(damaged))
    work_off()
    assert damaged.checkpoints.filter(is_origin=False).update(data=b"rubbish")
    hopeless.checkpoints.update(data=b"rubbish")
    Run.objects.filter(status="paused").update(status="queued")
    work_off()
    assert list(damaged.history.values_list("mean")) == list(sound.history.values_list("mean"))
    assert damaged.history.count() == 12
    hopeless.refresh_from_db()
    assert (hopeless.status, hopeless.history.count()) == ("failed", 6)
    assert "damaged" in hopeless.cause


def test_fitness_that_is_not_finite_is_stored_as_null(launch, work_off, monkeypatch):
    monkeypatch.setattr(Xor, "evaluate", lambda _, nets, seed: Scores(np.full(len(nets), np.nan)))
    launch(generations=3)
    work_off()
    run = Run.objects.get()
    assert (run.status, run.fitness, run.non_finite) == ("finished", None, 90)
    assert set(run.history.values_list("best", "mean")) == {(None, None)}
    assert set(run.species.values_list("best", flat=True)) == {None}


def test_a_table_comes_from_the_database_and_only_for_its_readers(owner, teammate, work_off):
    content = b"x,side\n" + b"".join(
        b"%d.5,%d\n" % (x * 7 % 40, x * 7 % 40 > 20) for x in range(40)
    )
    table = upload(owner, "sides.csv", content, visibility="private")
    spec = {"task": "table", "method": "neat", "settings": {"max_generations": 3}}
    with pytest.raises(neatcore.SpecError, match="tables that you can read"):
        services.launch(teammate, spec, dataset=table)
    experiment = services.launch(owner, spec, dataset=table)
    work_off()
    assert experiment.visibility == "private"
    assert_undisturbed(experiment.runs.get(), data=content)
