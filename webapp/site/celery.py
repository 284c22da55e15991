"""The Celery application. It is configured by the settings that begin with CELERY_."""

from celery import Celery

app = Celery("neatlab", include=["webapp.workers.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
