"""An uploaded table. Its bytes live in the database, because workers share no disk."""

from django.db import models
from django.urls import reverse

from webapp.accounts.models import Owned


class Dataset(Owned):
    name = models.CharField(max_length=200)
    filename = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64)
    size = models.PositiveBigIntegerField(help_text="Bytes")
    # The owner's corrections, as options of the table task. Each experiment keeps its own copy.
    options = models.JSONField(default=dict)
    # What the file holds when read with those options, so that no page has to parse it.
    preview = models.JSONField(default=dict)
    # Deleted while experiments still use it: listed nowhere, and removed with the last of them.
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    def read(self) -> bytes:
        """The file as it was uploaded."""
        return bytes(DatasetFile.objects.get(dataset=self).content)


class DatasetFile(models.Model):
    """Kept apart, so that no list or join of datasets loads a hundred megabytes."""

    dataset = models.OneToOneField(
        Dataset, on_delete=models.CASCADE, primary_key=True, related_name="file"
    )
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"File of table {self.pk}"
