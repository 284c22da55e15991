"""An experiment's name, tags and notes."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction

from webapp.experiments.models import Experiment, Tag

MAX_TAGS = 20
MAX_TAG_LENGTH = 40
MAX_NOTES_LENGTH = 20_000


@transaction.atomic
def annotate(
    experiment: Experiment,
    *,
    name: str | None = None,
    notes: str | None = None,
    tags: Iterable[str] | None = None,
) -> None:
    """Replace whichever of the three are given. An error is keyed by the one at fault."""
    if tags is not None:
        _retag(experiment, {_one_line(tag).lower() for tag in tags} - {""})
    if name is not None:
        experiment.name = _one_line(name)
    if notes is not None:
        if len(notes) > MAX_NOTES_LENGTH or "\0" in notes:
            message = f"Notes are text of at most {MAX_NOTES_LENGTH:,} characters."
            raise ValidationError({"notes": message})
        experiment.notes = notes
    experiment.clean_fields()
    experiment.save(update_fields=["name", "notes"])


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _retag(experiment: Experiment, names: set[str]) -> None:
    if len(names) > MAX_TAGS or any(len(name) > MAX_TAG_LENGTH or "," in name for name in names):
        message = (
            f"Use at most {MAX_TAGS} tags of up to {MAX_TAG_LENGTH} characters, without commas."
        )
        raise ValidationError({"tags": message})
    experiment.tags.exclude(name__in=names).delete()
    tags = [Tag(experiment=experiment, name=name) for name in names]
    Tag.objects.bulk_create(tags, ignore_conflicts=True)
