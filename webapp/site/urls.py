from django.urls import URLPattern, URLResolver, include, path

from webapp.api.root import api
from webapp.site.health import healthz
from webapp.site.plotly_js import plotly_js

urlpatterns: list[URLPattern | URLResolver] = [
    path("healthz", healthz, name="healthz"),
    path("static/plotly/plotly.min.js", plotly_js),
    path("api/", api.urls),
    path("", include("webapp.accounts.urls")),
    path("", include("webapp.datasets.urls")),
    path("", include("webapp.downloads.urls")),
    path("", include("webapp.experiments.urls")),
]
