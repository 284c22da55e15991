"""Faults done to real processes, on both stacks. benchmarks/faults.py is the long campaign."""

import sys
from functools import cache

import pytest

import neatcore
from tests.faults.stack import FAULTS, SERVER_FAULTS
from tests.lab import wait_for
from tests.undisturbed import differences, stored, undisturbed

LONG = {
    "method": "neat",
    "settings": {"max_generations": 500, "population_size": 30, "stop_when_solved": False},
}
on_both_stacks = pytest.mark.parametrize("stack", ["embedded", "shared"], indirect=True)


@cache
def expected():
    return undisturbed(neatcore.Spec(task="xor", **LONG).plans()[0])


def launch(stack, spec):
    """The experiment and its first run."""
    experiment = stack.launch(spec)
    return experiment, stack.api("GET", f"/api/experiments/{experiment}/runs")["items"][0]["id"]


def launch_braked(stack):
    stack.brake.touch()
    experiment, run = launch(stack, {"task": "braked-xor", **LONG})
    stack.until(lambda: stack.value("stored_bytes", run))
    return experiment, run


def assert_ends_undisturbed(stack, experiment, run):
    stack.brake.unlink()
    stack.wait(experiment)
    assert not differences(stored(stack.sql, run), expected()), stack.output()


@pytest.mark.parametrize(
    ("stack", "fault"),
    [("embedded", fault) for fault in FAULTS]
    + [("shared", fault) for fault in SERVER_FAULTS + FAULTS],
    indirect=["stack"],
)
def test_a_run_ends_exactly_as_an_undisturbed_one(stack, fault):
    if fault == "fill_disk" and sys.platform != "linux":
        pytest.skip("Only Linux can limit the files of a running process.")
    experiment, run = launch_braked(stack)
    fence = stack.value("fence", run)
    getattr(stack, fault)()
    assert_ends_undisturbed(stack, experiment, run)
    if fault not in ("duplicate_messages", "restart_postgres"):
        assert stack.value("fence", run) > fence + 1, "The fault did not interrupt the run."


def test_every_worker_takes_runs_again_after_redis_has_restarted(shared):
    shared.brake.touch()
    endless = LONG["settings"] | {"max_generations": 100_000}
    experiment = shared.launch({"task": "braked-xor", "runs": 2, "settings": endless})
    shared.wait_until_all_work()
    shared.restart_redis()
    shared.wait_until_all_work()
    shared.api("DELETE", f"/api/experiments/{experiment}")


@on_both_stacks
def test_cancel_and_delete_win_their_races_with_commits(stack):
    logged = len(stack.output())
    many = {"task": "xor", "method": "neat", "runs": 200}
    cancelled, deleted = stack.launch(many), stack.launch(many)
    stack.until(lambda: stack.api("GET", f"/api/experiments/{deleted}/runs")["items"][0]["solved"])
    stack.api("POST", f"/api/experiments/{cancelled}/cancel")
    runs = f"SELECT id, status, generations FROM experiments_run WHERE experiment_id = {cancelled}"
    at_cancel = sorted(stack.sql(runs))
    stack.api("DELETE", f"/api/experiments/{deleted}")
    stack.wait(stack.launch({"task": "xor", "method": "neat", "runs": 2}))

    assert sorted(stack.sql(runs)) == at_cancel
    assert {status for _, status, _ in at_cancel} <= {"finished", "cancelled"}
    counted = dict(stack.sql("SELECT run_id, count(*) FROM experiments_generation GROUP BY run_id"))
    assert all(counted.get(run, 0) == generations for run, _, generations in at_cancel)
    assert not stack.sql(f"SELECT id FROM experiments_run WHERE experiment_id = {deleted}")
    assert "failed" not in stack.output()[logged:]


def test_a_task_that_hangs_fails_its_run_and_the_lab_carries_on(embedded):
    experiment, run = launch(embedded, {"task": "hanging-xor", **LONG})
    other = embedded.launch({"task": "xor", "method": "neat"})
    embedded.wait(experiment)
    embedded.wait(other)
    assert embedded.value("status", run) == "failed"
    assert embedded.value("error", run).startswith("The task hung")
    assert "time.sleep(3600)" in embedded.value("error", run)
    assert embedded.value("generations", run) == 3
    assert embedded.api("GET", f"/api/experiments/{other}")["status"] == "finished"
    embedded.until(lambda: "A worker was stuck in a task. Starting another." in embedded.output())


def test_ctrl_c_loses_nothing_and_a_separate_worker_carries_on(shared):
    experiment, run = launch_braked(shared)
    workers = shared.children()
    assert shared.stop() == 0
    assert not any(shared.is_alive(pid) for pid in workers)
    assert shared.value("status", run) == "queued"
    saved = shared.sql(f"SELECT generation FROM experiments_checkpoint WHERE run_id = {run}")
    assert saved == [(shared.value("generations", run),)]

    # As on another machine: it shares the database and the broker, and no folder.
    elsewhere = str(shared.folder.with_name("elsewhere"))
    shared.process = shared.spawn("worker", "--workers", 1, NEATLAB_DATA_DIR=elsewhere)
    assert_ends_undisturbed(shared, experiment, run)

    [worker] = shared.children()
    shared.process.kill()
    shared.process.wait()
    wait_for(lambda: not shared.is_alive(worker))
