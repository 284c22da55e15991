from datetime import timedelta

from django.utils import timezone

from webapp.accounts.models import LabPolicy
from webapp.experiments import services
from webapp.experiments.models import Run
from webapp.workers.leases import claim
from webapp.workers.models import Usage, Worker
from webapp.workers.queue import dispatch, must_give_way, queue_position, record_use
from webapp.workers.recovery import MAX_ATTEMPTS, recover, retire
from webapp.workers.roster import roster

LONG_AGO = timezone.now() - timedelta(hours=1)


def experiments_of(runs):
    return [Run.objects.get(pk=run).experiment for run in runs]


def test_the_broker_holds_one_message_for_each_idle_worker(launch, hire, messages):
    launch(runs=50)
    dispatch()
    assert not messages
    hire(3)
    dispatch()
    claim(messages[0], "w0")
    dispatch()
    assert len(set(messages)) == len(messages) == 3


def test_workers_are_shared_by_person_and_not_by_experiment(launch, teammate, hire, messages):
    first, second, _ = launch(runs=50), launch(runs=50), launch(runs=50)
    theirs = launch(teammate, runs=50)
    hire(4)
    dispatch()
    assert experiments_of(messages) == [first, theirs, second, theirs]


def test_short_runs_get_as_much_time_as_long_ones(launch, teammate, hire, messages):
    hire(1)
    slow, quick = launch(runs=50), launch(teammate, runs=50)
    for _ in range(12):
        dispatch()
        run = claim(messages[-1], "w0")
        record_use(run.experiment_id, 2.0 if run.experiment == slow else 0.01)
        Run.objects.filter(pk=run.pk).update(status="finished")
    assert experiments_of(messages) == [slow] + [quick] * 11


def test_a_running_run_gives_way_to_a_newcomer_only(launch, teammate, hire, messages):
    hire(1)
    own = launch(runs=50)
    dispatch()
    run = claim(messages[0], "w0")
    record_use(own.pk, 2.0)
    assert not must_give_way(run)
    theirs = launch(teammate)
    assert must_give_way(run)
    record_use(theirs.pk, 5.0)
    assert not must_give_way(run)
    Usage.objects.filter(experiment=theirs).update(measured_at=LONG_AGO)
    assert must_give_way(run)


def test_variants_advance_together(launch, hire, messages):
    hire(4)
    launch(runs=9, sweep={"add_node_rate": [0.1, 0.2]})
    dispatch()
    assert [Run.objects.get(pk=run).seed for run in messages] == [1, 1, 2, 2]


def test_a_person_holds_no_more_workers_than_their_limit(launch, hire, messages):
    policy = LabPolicy.objects.create(max_running_runs=2)
    hire(4)
    launch(runs=9)
    dispatch()
    runs = [claim(run, "w0") for run in messages]
    assert len(runs) == 2
    assert not must_give_way(runs[0])
    policy.max_running_runs = 1
    policy.save()
    assert must_give_way(runs[0])


def test_a_newcomer_is_ahead_of_a_backlog_that_has_been_served(launch, teammate):
    backlog = launch(runs=50)
    record_use(backlog.pk, 2.0)
    newcomer = launch(teammate)
    assert queue_position(newcomer.runs.get()) == 1
    assert queue_position(backlog.runs.first()) == 2
    assert queue_position(backlog.runs.last()) == 51
    services.pause(newcomer)
    assert queue_position(newcomer.runs.get()) is None


def test_a_run_that_keeps_killing_workers_fails_with_the_cause(launch, hire, messages):
    launch()
    for _ in range(MAX_ATTEMPTS):
        hire(1)
        dispatch()
        assert claim(messages[-1], "w0")
        retire("w0", "crashed (Segmentation fault)")
    run = Run.objects.get()
    assert run.status == "failed"
    assert "Segmentation fault" in run.cause


def test_only_an_expired_lease_is_taken_back(launch, hire, messages):
    hire(2)
    launch(runs=2)
    dispatch()
    alive, dead = (claim(run, "w0") for run in messages)
    Run.objects.filter(pk=dead.pk).update(lease_renewed_at=LONG_AGO)
    recover()
    assert messages == [alive.pk, dead.pk, dead.pk]
    assert list(Run.objects.values_list("status", "attempts")) == [("running", 0), ("queued", 1)]


def test_the_roster_says_why_nothing_starts(hire):
    assert "No worker" in roster().notice
    hire(1, state="compiling")
    assert "compiled" in roster().notice
    Worker.objects.update(state="ready")
    assert (roster().notice, roster().ready) == ("", 1)
    Worker.objects.update(seen_at=LONG_AGO)
    assert "No worker" in roster().notice
