from django.urls import URLPattern, URLResolver, include, path

from webapp.site.health import healthz

urlpatterns: list[URLPattern | URLResolver] = [
    path("healthz", healthz, name="healthz"),
    path("", include("webapp.experiments.urls")),
]
