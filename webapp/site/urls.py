from django.urls import URLPattern, URLResolver, include, path

from webapp.site.health import healthz
from webapp.site.plotly_js import plotly_js

urlpatterns: list[URLPattern | URLResolver] = [
    path("healthz", healthz, name="healthz"),
    path("static/plotly/plotly.min.js", plotly_js),
    path("", include("webapp.experiments.urls")),
]
