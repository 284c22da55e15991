import pytest
from django.core.exceptions import ValidationError

from webapp.accounts.limits import MEGABYTE, check_limits, running_caps, usage
from webapp.accounts.models import LabPolicy, User
from webapp.datasets.models import Dataset
from webapp.experiments import services


def launch(user, runs):
    return services.launch(user, {"task": "xor", "method": "neat", "runs": runs})


def test_a_launch_past_the_run_limit_is_refused_whole(owner, teammate):
    LabPolicy.objects.create(max_unfinished_runs=5)
    first = launch(owner, 3)
    with pytest.raises(ValidationError, match=r"may have 5 unfinished.*has 3.*would add 3"):
        launch(owner, 3)
    assert owner.experiments.count() == 1
    launch(owner, 2)
    launch(teammate, 5)
    services.cancel(first)
    assert launch(owner, 3).run_count == 3


def test_every_way_to_add_runs_meets_the_limit(owner, work_off):
    finished = launch(owner, 1)
    work_off()
    cancelled = launch(owner, 1)
    services.cancel(cancelled)
    LabPolicy.objects.create(max_unfinished_runs=0)
    for add in (
        lambda: services.add_seeds(finished, 1),
        lambda: services.clone(finished, owner),
        lambda: services.extend(finished.runs.get(), 5),
        lambda: services.fork(finished.runs.get(), owner, {}),
        lambda: services.retry(cancelled.runs.get()),
    ):
        with pytest.raises(ValidationError, match="unfinished runs"):
            add()
    assert usage(owner).unfinished_runs == 0


def test_a_persons_own_limit_wins_and_administrators_have_only_their_own(
    owner, teammate, administrator
):
    LabPolicy.objects.create(max_running_runs=2)
    User.objects.filter(pk=owner.pk).update(max_running_runs=4)
    everyone = [owner.pk, teammate.pk, administrator.pk]
    assert running_caps(everyone) == {owner.pk: 4, teammate.pk: 2}


def test_storage_counts_a_persons_runs_and_tables_once_each(owner, teammate):
    for _ in range(2):
        launch(owner, 3).runs.update(stored_bytes=100)
        Dataset.objects.create(owner=owner, size=7)
    Dataset.objects.create(owner=owner, size=1000, retired=True)
    assert usage(owner).stored_bytes == 614
    assert usage(teammate).stored_bytes == 0


def test_a_full_store_refuses_launches_until_something_is_deleted(owner):
    LabPolicy.objects.create(max_storage_mb=1)
    check_limits(owner, new_bytes=MEGABYTE)
    large = launch(owner, 1)
    large.runs.update(stored_bytes=MEGABYTE)
    with pytest.raises(ValidationError, match="may store 1 MB"):
        launch(owner, 1)
    services.delete(large)
    assert launch(owner, 1).run_count == 1
