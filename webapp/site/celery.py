"""The Celery application. It is configured by the settings that begin with CELERY_."""

from celery import Celery

# Celery's Django fix-up is left out: it would reconnect to the database for every short run.
app = Celery("neatlab", include=["webapp.workers.tasks"], fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
