from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete


class DatasetsConfig(AppConfig):
    name = "webapp.datasets"

    def ready(self) -> None:
        post_delete.connect(_release_table, sender="experiments.Experiment")


def _release_table(instance: Any, **_: Any) -> None:
    from webapp.datasets.services import purge

    if instance.dataset_id:
        purge(instance.dataset_id)
