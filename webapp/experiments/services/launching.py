"""Turning a spec into an experiment with queued runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import Truncator

import neatcore
from neatcore.analysis.reproductions import REPRODUCTIONS
from neatcore.tasks import find_task
from webapp.accounts.access import require_creator
from webapp.accounts.limits import check_limits
from webapp.accounts.models import User, Visibility
from webapp.datasets.models import Dataset
from webapp.datasets.services import check_learnable
from webapp.experiments.bulk import insert_rows
from webapp.experiments.models import Experiment, Run, Variant
from webapp.experiments.services.permitted import check_spec
from webapp.workers.queue import dispatch_on_commit


def launch(
    owner: User,
    spec: Mapping[str, Any] | neatcore.Spec,
    *,
    dataset: Dataset | None = None,
    visibility: str = "",
    launch_key: str = "",
    parent: Experiment | None = None,
    reproduction: str = "",
) -> Experiment:
    """Queue the runs of `spec`. A `launch_key` seen before returns the experiment that it made.

    Unless told otherwise, an experiment is as visible as its table, or else visible to the lab.
    """
    checked = check_spec(require_creator(owner), spec, dataset)
    if dataset:
        check_learnable(dataset, checked)
    plans = checked.plans()
    with transaction.atomic():
        if earlier := launched_before(owner, launch_key):
            return earlier
        experiment = create_experiment(
            checked,
            plans,
            owner=owner,
            dataset=dataset,
            visibility=visibility or (dataset.visibility if dataset else Visibility.LAB),
            launch_key=launch_key,
            parent=parent,
            reproduction=reproduction,
        )
        _queue_runs(experiment, range(checked.seed, checked.seed + checked.runs))
    return experiment


def clone(experiment: Experiment, owner: User, *, launch_key: str = "") -> Experiment:
    """Launch the same spec again, as `owner`'s."""
    return launch(
        owner,
        experiment.spec.model_copy(update={"name": named_after(experiment, "clone")}),
        dataset=experiment.dataset,
        visibility=experiment.visibility,
        launch_key=launch_key,
        parent=experiment,
    )


def reproduce(owner: User, name: str, seeds: int | None = None, launch_key: str = "") -> Experiment:
    """Launch one of the papers' experiments, at full size unless given fewer `seeds`."""
    if name not in REPRODUCTIONS:
        raise ValidationError(f"Choose one of: {', '.join(REPRODUCTIONS)}.")
    spec = REPRODUCTIONS[name].sized(seeds)
    return launch(owner, spec, launch_key=launch_key, reproduction=name)


@transaction.atomic
def add_seeds(experiment: Experiment, count: int) -> None:
    """Give every variant `count` more seeds, following on from the last."""
    if count < 1:
        raise ValidationError("Add at least one seed.")
    if experiment.runs.filter(forked_at__isnull=False).exists():
        raise ValidationError("A fork carries on one run. Clone it to try other seeds.")
    before = Experiment.objects.select_for_update().get(pk=experiment.pk).spec
    experiment.spec = neatcore.Spec.parse(before.model_dump() | {"runs": before.runs + count})
    experiment.save(update_fields=["spec_json"])
    first = before.seed + before.runs
    _queue_runs(experiment, range(first, first + count))


def launched_before(owner: User, launch_key: str) -> Experiment | None:
    """Call inside a transaction: it makes the owner's other launches wait until that ends."""
    if len(launch_key) > 64 or not launch_key.isprintable():
        raise ValidationError("A launch key has at most 64 printable characters.")
    User.objects.select_for_update(no_key=True).get(pk=owner.pk)
    return Experiment.objects.filter(owner=owner, launch_key=launch_key or None).first()


def create_experiment(
    spec: neatcore.Spec, plans: Sequence[neatcore.RunPlan], **fields: Any
) -> Experiment:
    """An experiment with its variants, and no runs yet."""
    experiment = Experiment(task=spec.task, **fields)
    experiment.spec = spec
    experiment.name = spec.name.strip() or _default_name(spec, experiment.dataset)
    experiment.full_clean(validate_unique=False, validate_constraints=False)
    experiment.save()
    Variant.objects.bulk_create(
        Variant(
            experiment=experiment,
            name=plan.variant,
            method=plan.method,
            settings=plan.settings.model_dump(mode="json"),
            options=plan.options,
            folds=plan.folds,
        )
        for plan in {plan.variant: plan for plan in plans}.values()
    )
    return experiment


def named_after(experiment: Experiment, kind: str) -> str:
    return f"{experiment.name[:180]} ({kind})"


def _default_name(spec: neatcore.Spec, dataset: Dataset | None) -> str:
    """The problem and what is compared on it, so that a list of unnamed experiments can be read."""
    # A family of tasks, such as `gym:CartPole-v1`, names its member after the colon.
    task = spec.task.partition(":")[2] or find_task(spec.task).title or spec.task
    name = dataset.name if dataset else task
    if spec.sweep:
        name += f" by {' and '.join(spec.sweep).replace('_', ' ')}"
    elif len(spec.variants) > 1:
        name += f", {len(spec.variants)} variants"
    return Truncator(name).chars(200)


def _queue_runs(experiment: Experiment, seeds: range) -> None:
    rows = [
        (experiment.pk, variant, seed, fold)
        for variant, folds in experiment.variants.values_list("pk", "folds")
        for seed in seeds
        for fold in (range(folds) if folds else [None])
    ]
    check_limits(experiment.owner, new_runs=len(rows))
    insert_rows(Run, ["experiment_id", "variant_id", "seed", "fold"], rows)
    dispatch_on_commit()
