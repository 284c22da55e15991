"""Carrying on from a run's checkpoint: for longer, or with other settings."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

import neatcore
from webapp.accounts.access import require_creator
from webapp.accounts.limits import check_limits
from webapp.accounts.models import User
from webapp.experiments.bulk import copy_run_rows
from webapp.experiments.models import Champion, Checkpoint, Generation, Run, Species, Status
from webapp.experiments.services.launching import create_experiment, launched_before, named_after
from webapp.experiments.services.permitted import check_spec
from webapp.workers.queue import dispatch_on_commit

INHERITED = ("seed", "fold", "generations", "evaluations", "seconds", "fitness", "stored_bytes")


@transaction.atomic
def extend(run: Run, generations: int, *, launch_key: str = "") -> Run:
    """Let a finished run evolve for more generations, and return the run that does so.

    An experiment's only run goes on in place. One of several goes on as a fork, so that those
    which the experiment compares keep the same budget.
    """
    if earlier := launched_before(run.experiment.owner, launch_key):
        return earlier.runs.earliest("pk")
    run = _locked(run)
    if run.status != Status.FINISHED:
        raise ValidationError("Only a finished run can be extended.")
    if generations < 1:
        raise ValidationError("Extend it by at least one generation.")
    changes = _carrying_on(run) | {
        "max_generations": run.generations + generations,
        "max_evaluations": None,
    }
    experiment = run.experiment
    if experiment.runs.exclude(pk=run.pk).exists():
        name = named_after(experiment, f"seed {run.seed}, extended")[-200:]
        spec = neatcore.Spec.parse(_spec_of(run, changes, name))
        return _branch(run, spec, experiment.owner, launch_key)

    check_limits(experiment.owner, new_runs=1)
    experiment.spec = neatcore.Spec.parse(_spec_of(run, changes, experiment.spec.name))
    experiment.save(update_fields=["spec_json"])
    run.variant.settings |= changes
    run.variant.save(update_fields=["settings"])
    run.status, run.ended_at = Status.QUEUED, None
    run.save(update_fields=["status", "ended_at"])
    dispatch_on_commit()
    return run


@transaction.atomic
def fork(
    run: Run, owner: User, settings: Mapping[str, Any], *, name: str = "", launch_key: str = ""
) -> Run:
    """Start a new experiment from the run's latest checkpoint, with `settings` changed.

    The fork of a finished run gets the same budget again, unless `settings` says otherwise.
    """
    if earlier := launched_before(require_creator(owner), launch_key):
        return earlier.runs.earliest("pk")
    run = _locked(run)
    changes = _fresh_budget(run, settings) | dict(settings)
    fields = _spec_of(run, changes, name or named_after(run.experiment, "fork"))
    return _branch(run, check_spec(owner, fields, run.experiment.dataset), owner, launch_key)


def _branch(run: Run, spec: neatcore.Spec, owner: User, launch_key: str) -> Run:
    checkpoint = run.checkpoints.first()
    if checkpoint is None:
        raise ValidationError("This run has no checkpoint to fork from yet.")
    source, before, plan = run.experiment, run.plan(), spec.plans()[0]
    if plan.options != before.options or plan.settings.network != before.settings.network:
        raise ValidationError("A fork cannot change the task's options or the network type.")
    check_limits(owner, new_runs=1, new_bytes=run.stored_bytes)
    experiment = create_experiment(
        spec,
        [plan],
        owner=owner,
        dataset=source.dataset,
        visibility=source.visibility,
        launch_key=launch_key,
        parent=source,
    )
    child = experiment.runs.create(
        variant=experiment.variants.get(),
        parent=run,
        forked_at=checkpoint.generation,
        **{field: getattr(run, field) for field in INHERITED},
    )
    Checkpoint.objects.create(
        run=child, generation=checkpoint.generation, data=checkpoint.data, is_origin=True
    )
    # What a running parent has published past its checkpoint goes when the fork is claimed.
    for model in (Generation, Species, Champion):
        copy_run_rows(model, run.pk, child.pk)
    dispatch_on_commit()
    return child


def _locked(run: Run) -> Run:
    return Run.objects.select_for_update().get(pk=run.pk)


def _carrying_on(run: Run) -> dict[str, Any]:
    return {"stop_when_solved": False} if run.solved else {}


def _fresh_budget(run: Run, settings: Mapping[str, Any]) -> dict[str, Any]:
    if run.status != Status.FINISHED:
        return {}
    spent = {"max_generations": run.generations, "max_evaluations": run.evaluations}
    before = run.variant.settings
    if any(settings.get(name, before[name]) != before[name] for name in spent):
        return _carrying_on(run) | dict.fromkeys(spent)
    return _carrying_on(run) | {
        name: before[name] and before[name] + used for name, used in spent.items()
    }


def _spec_of(run: Run, changes: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The spec of this one run, with `changes` to its settings."""
    return {
        "task": run.experiment.task,
        "name": name,
        "method": run.variant.method,
        "settings": run.variant.settings | dict(changes),
        "options": run.variant.options,
        "seed": run.seed,
        "folds": run.variant.folds,
    }
