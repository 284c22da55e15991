"""Turning the engine's history into rows. Call these inside `Lease.writing`."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np

import neatcore
from webapp.experiments.bulk import insert_rows
from webapp.experiments.models import Champion, Checkpoint, Generation, Species
from webapp.experiments.models.fields import CompressedTextField
from webapp.experiments.packing import PACKED, pack_species

LIFETIME = ["number", "first_generation", "last_generation", "peak_size", "best"]
REBUILD_BATCH = 10_000


def store_generations(run: int, history: neatcore.History, *, minimise: bool) -> None:
    generations = history.generations
    if not len(generations):
        return
    names = generations.dtype.names or ()
    packed = pack_species(history.species, generations["species"])
    rows = zip(repeat(run), packed, *(plain(generations[name]) for name in names))
    insert_rows(Generation, ["run_id", "packed_species", *names], rows)
    _store_lifetimes(run, history.species, minimise)


def champion_rows(run: int, champions: Iterable[neatcore.Champion]) -> list[tuple[Any, ...]]:
    """Made before the transaction, since SQLite's other writers wait while that lasts."""
    compress = CompressedTextField.compress
    latest = {champion.generation: champion for champion in champions}.values()
    return [
        (run, each.generation, each.fitness, compress(each.model_dump_json())) for each in latest
    ]


def store_champions(run: int, rows: list[tuple[Any, ...]]) -> None:
    if not rows:
        return
    # At its end a run may amend a champion that is already stored, by pruning it for one.
    Champion.objects.filter(run=run, generation__gte=rows[0][1]).delete()
    insert_rows(Champion, ["run_id", "generation", "fitness", "json"], rows)


def size_of(history: neatcore.History, champions: list[tuple[Any, ...]]) -> int:
    """Roughly how many bytes a stretch takes in the database."""
    species = len(history.species) * PACKED.itemsize
    return history.generations.nbytes + species + sum(len(row[-1]) for row in champions)


def store_checkpoint(run: int, generation: int, data: bytes) -> None:
    Checkpoint.objects.filter(run=run, is_origin=False).delete()
    Checkpoint.objects.create(run_id=run, generation=generation, data=data)


def rewind(run: int, generation: int, *, minimise: bool) -> None:
    """Drop what was published after a checkpoint, since it is about to be evolved again."""
    history = Generation.objects.filter(run=run)
    if not history.filter(generation__gt=generation).delete()[0]:
        return
    Champion.objects.filter(run=run, generation__gt=generation).delete()
    Species.objects.filter(run=run).delete()
    for first in range(1, generation + 1, REBUILD_BATCH):
        batch = history.filter(generation__gte=first, generation__lt=first + REBUILD_BATCH)
        _store_lifetimes(run, batch.species_rows(), minimise)


def plain(column: np.ndarray) -> list[Any]:
    """Python numbers, with None for NaN and the infinities."""
    finite = np.isfinite(column)
    return column.tolist() if finite.all() else np.where(finite, column, np.array(None)).tolist()


def _store_lifetimes(run: int, species: np.ndarray, minimise: bool) -> None:
    """Merge a stretch of SPECIES rows into the lifetimes of those alive just before it."""
    if not len(species):
        return
    start = int(species["generation"][0])
    columns = [species[name] for name in ("species", "generation", "generation", "size", "best")]
    table = np.column_stack(columns)
    if start > 1:
        earlier = Species.objects.filter(run=run, number__in=np.unique(species["species"]).tolist())
        stored = np.array(list(earlier.values_list(*LIFETIME)), dtype=float)
        table = np.vstack([stored.reshape(-1, len(LIFETIME)), table])
        earlier.delete()
    number, first, last, size, best = table[np.argsort(table[:, 0], kind="stable")].T
    numbers, starts = np.unique(number, return_index=True)
    counts = (
        numbers,
        np.minimum.reduceat(first, starts),
        np.maximum.reduceat(last, starts),
        np.maximum.reduceat(size, starts),
    )
    best = (np.fmin if minimise else np.fmax).reduceat(best, starts)
    rows = zip(repeat(run), *(column.astype(int).tolist() for column in counts), plain(best))
    insert_rows(Species, ["run_id", *LIFETIME], rows)
