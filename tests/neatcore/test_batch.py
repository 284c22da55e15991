import multiprocessing

import pytest

from neatcore import Spec, batch, pool, run_batch
from tests.neatcore import unruly


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(batch, "available_cores", lambda: 2)


def plans(task="xor", **spec):
    return Spec.parse({"task": task, "method": "neat", **spec}).plans()


def numbers(outcomes):
    return [outcome.result.model_dump(exclude={"seconds"}) for outcome in outcomes]


@pytest.mark.parametrize("runs", [1, 7], ids=["threads", "processes"])
def test_two_cores_give_the_results_of_one(runs):
    wanted = plans("double-pole", runs=runs)
    outcomes = run_batch(wanted, jobs=2)
    assert [outcome.plan for outcome in outcomes] == wanted
    assert numbers(outcomes) == numbers(run_batch(wanted, jobs=1))


def test_a_single_run_gets_the_cores_as_threads_and_starts_no_process(monkeypatch):
    threads = []
    monkeypatch.setattr(unruly.Unruly, "close", lambda task: threads.append(task.context.threads))
    run_batch(plans(unruly.NAME))
    run_batch(plans(unruly.NAME), jobs=1)
    assert threads == [2, 1]


@pytest.mark.parametrize(
    ("seed", "jobs", "cause"),
    [
        (unruly.RAISES, 1, "ZeroDivisionError: the task broke"),
        (unruly.RAISES, 2, "ZeroDivisionError: the task broke"),
        (unruly.DIES, 2, "Its process was ended by SIGKILL, perhaps for lack of memory."),
    ],
)
def test_a_crash_fails_its_own_run_alone(seed, jobs, cause):
    # Two crashes in a row: were dead workers not replaced, none would be left.
    before, crash, after = plans(unruly.NAME, seed=seed - 1, runs=3)
    outcomes = run_batch([before, crash, crash, after], jobs)
    assert [outcome.status for outcome in outcomes] == ["finished", "failed", "failed", "finished"]
    assert [outcome.cause for outcome in outcomes[1:3]] == [cause, cause]


def test_closing_the_stream_leaves_no_worker_behind():
    before = set(multiprocessing.active_children())
    events = batch.stream_batch(plans(runs=4, settings={"stop_when_solved": False}))
    next(events)
    assert len(set(multiprocessing.active_children()) - before) == 2
    events.close()
    assert set(multiprocessing.active_children()) <= before


def test_without_fork_a_short_batch_starts_no_worker(monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    monkeypatch.setattr(batch, "_HEAD_START_SECONDS", 600)
    monkeypatch.setattr(pool, "_serve", None)
    assert [outcome.status for outcome in run_batch(plans(runs=3))] == ["finished"] * 3


def test_without_fork_workers_give_the_same_results(monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    monkeypatch.setattr(batch, "_HEAD_START_SECONDS", 0)
    assert numbers(run_batch(plans(runs=2))) == numbers(run_batch(plans(runs=2), jobs=1))
