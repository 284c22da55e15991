"""What a run leaves behind: its generations, species, champions and checkpoint."""

import zlib
from typing import TYPE_CHECKING

from django.db import models

import neatcore
from webapp.experiments.models.fields import CompressedTextField

if TYPE_CHECKING:
    import numpy as np


class GenerationQuerySet(models.QuerySet["Generation"]):
    def species_rows(self) -> np.ndarray:
        """The species of these generations, as the engine's SPECIES rows."""
        from webapp.experiments.packing import unpack_species

        return unpack_species(self.values_list("generation", "species", "packed_species"))


class Generation(models.Model):
    """The engine's GENERATION row. A fitness that is not finite is stored as null."""

    pk = models.CompositePrimaryKey("run_id", "generation")
    run = models.ForeignKey("Run", models.CASCADE, related_name="history", db_index=False)
    generation = models.PositiveIntegerField()
    evaluations = models.PositiveBigIntegerField()
    population = models.PositiveIntegerField()
    species = models.PositiveIntegerField()
    non_finite = models.PositiveIntegerField()
    best_so_far = models.FloatField(null=True)
    best = models.FloatField(null=True)
    mean = models.FloatField(null=True)
    std = models.FloatField(null=True)
    mean_hidden = models.FloatField()
    mean_links = models.FloatField()
    best_hidden = models.PositiveIntegerField()
    best_links = models.PositiveIntegerField()
    threshold = models.FloatField(null=True)
    # A row for each species would be ten times as many as the database can take in.
    packed_species = models.BinaryField()

    objects = GenerationQuerySet.as_manager()

    class Meta:
        ordering = ["run_id", "generation"]

    def __str__(self) -> str:
        return f"Generation {self.generation}"


class Species(models.Model):
    """One species' lifetime. It is extinct if `last_generation` is not the run's last."""

    pk = models.CompositePrimaryKey("run_id", "number")
    run = models.ForeignKey("Run", models.CASCADE, related_name="species", db_index=False)
    number = models.PositiveIntegerField()
    first_generation = models.PositiveIntegerField()
    last_generation = models.PositiveIntegerField()
    peak_size = models.PositiveIntegerField()
    best = models.FloatField(null=True)

    class Meta:
        ordering = ["run_id", "number"]
        verbose_name_plural = "species"

    def __str__(self) -> str:
        return f"Species {self.number}"


class Champion(models.Model):
    """A run's champion from `generation` until the next improvement."""

    pk = models.CompositePrimaryKey("run_id", "generation")
    run = models.ForeignKey("Run", models.CASCADE, related_name="champions", db_index=False)
    generation = models.PositiveIntegerField()
    fitness = models.FloatField(null=True)
    # The champion file. Uncompressed, these would be most of the database.
    json = CompressedTextField()

    class Meta:
        ordering = ["run_id", "generation"]

    def __str__(self) -> str:
        return f"Champion of generation {self.generation}"

    def load(self) -> neatcore.Champion:
        return neatcore.Champion.model_validate_json(self.json)


class Checkpoint(models.Model):
    """The engine's state after `generation`. A run keeps its latest, and a fork its origin too."""

    run = models.ForeignKey("Run", models.CASCADE, related_name="checkpoints")
    generation = models.PositiveIntegerField()
    is_origin = models.BooleanField(default=False)
    data = models.BinaryField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Checkpoint after generation {self.generation}"

    @staticmethod
    def compress(checkpoint: bytes) -> bytes:
        """The value for `data`. Every run keeps one, and the fastest level already saves most."""
        return zlib.compress(checkpoint, level=1)

    def load(self) -> bytes:
        try:
            return zlib.decompress(self.data)
        except zlib.error as error:
            raise neatcore.CheckpointError(f"The checkpoint is damaged: {error}") from error
