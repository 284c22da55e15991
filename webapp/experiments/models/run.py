"""One evolution: a variant, a seed and a fold."""

from django.db import models
from django.urls import reverse

import neatcore
from webapp.experiments.models.history import Champion
from webapp.experiments.models.status import ACTIVE, Status


class Run(models.Model):
    experiment = models.ForeignKey(
        "Experiment", models.CASCADE, related_name="runs", db_index=False
    )
    variant = models.ForeignKey("Variant", models.CASCADE, related_name="runs")
    seed = models.BigIntegerField()
    fold = models.PositiveIntegerField(null=True)
    # The run that this one was forked from, and the last generation that they share.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    forked_at = models.PositiveIntegerField(null=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    error = models.TextField(blank=True, help_text="Why it failed. The first line is the cause.")
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    # Brought up to date twice a second while it runs.
    generations = models.PositiveIntegerField(default=0)
    evaluations = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0.0)
    fitness = models.FloatField(null=True)
    stored_bytes = models.PositiveBigIntegerField(default=0)

    # The rest of the engine's RunResult, once it has finished.
    solved = models.BooleanField(default=False)
    evaluations_to_solve = models.PositiveBigIntegerField(null=True)
    test_score = models.FloatField(null=True)
    hidden_nodes = models.PositiveIntegerField(null=True)
    links = models.PositiveIntegerField(null=True)
    inputs_used = models.JSONField(default=list)
    improvements = models.JSONField(default=list)
    success_tests = models.PositiveIntegerField(default=0)
    non_finite = models.PositiveBigIntegerField(default=0)
    features = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    engine = models.CharField(max_length=100, blank=True)
    processor = models.TextField(blank=True)

    # Kept by webapp.workers. `sent_at` is set while a message for it should be in the broker.
    sent_at = models.DateTimeField(null=True)
    worker = models.CharField(max_length=100, blank=True)
    lease_renewed_at = models.DateTimeField(null=True)
    # Rises with each claim. A write that carries an older number is refused.
    fence = models.PositiveIntegerField(default=0)
    # Workers that died on this run since its last checkpoint.
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index(fields=["experiment", "status", "solved"], name="run_counts"),
            models.Index(fields=["status", "experiment", "seed", "id"], name="run_queue"),
            models.Index(
                fields=["sent_at"], condition=models.Q(sent_at__isnull=False), name="run_sent"
            ),
            models.Index(
                fields=["status"], condition=models.Q(started_at__isnull=False), name="run_begun"
            ),
        ]

    def __str__(self) -> str:
        return f"Seed {self.seed}" + ("" if self.fold is None else f", fold {self.fold}")

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def cause(self) -> str:
        return self.error.partition("\n")[0]

    @property
    def progress(self) -> float:
        """The share of its budget that is spent, from 0 to 1. A solved run may stop sooner."""
        if self.status == Status.FINISHED:
            return 1.0
        spent = {"max_generations": self.generations, "max_evaluations": self.evaluations}
        limits = self.variant.settings
        return min(1.0, max(used / limits[name] for name, used in spent.items() if limits[name]))

    @property
    def seconds_left(self) -> float | None:
        """Until its budget is spent, at its pace so far."""
        progress = self.progress
        return self.seconds * (1 - progress) / progress if progress else None

    @property
    def champion(self) -> Champion | None:
        """The best so far, and in the end the one that the run hands over."""
        return self.champions.last()

    def champion_in(self, generation: int | None) -> Champion | None:
        """The one that held in `generation`, or with None the latest."""
        if generation is None:
            return self.champion
        return self.champions.filter(generation__lte=generation).last()

    def plan(self) -> neatcore.RunPlan:
        return neatcore.RunPlan(
            task=self.experiment.task,
            variant=self.variant.name,
            method=self.variant.method,
            settings=self.variant.settings,
            options=self.variant.options,
            seed=self.seed,
            fold=self.fold,
            folds=self.variant.folds,
        )

    def result(self) -> neatcore.RunResult:
        """The engine's result again, for a finished run."""
        figures = {name: getattr(self, name) for name in neatcore.RunResult.model_fields}
        return neatcore.RunResult(**figures | {"variant": self.variant.name})
