from webapp.experiments.models.experiment import Experiment, Tag, Variant
from webapp.experiments.models.history import Champion, Checkpoint, Generation, Species
from webapp.experiments.models.run import Run
from webapp.experiments.models.status import ACTIVE, UNFINISHED, WAITING, Status

__all__ = [
    "ACTIVE",
    "UNFINISHED",
    "WAITING",
    "Champion",
    "Checkpoint",
    "Experiment",
    "Generation",
    "Run",
    "Species",
    "Status",
    "Tag",
    "Variant",
]
