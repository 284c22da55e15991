"""Each file has a URL name of its own, such as `downloads:summary.tex`."""

from django.urls import path

from neatcore.exports import FORMATS
from webapp.downloads import views
from webapp.downloads.files import EXPERIMENT_FILES, HISTORY_FILES

app_name = "downloads"
urlpatterns = [
    *(
        path(f"experiments/<int:pk>/{name}", views.experiment_file, {"name": name}, name)
        for name in EXPERIMENT_FILES
    ),
    *(
        path(f"runs/<int:pk>/{name}", views.run_history, {"name": name}, f"run-{name}")
        for name in HISTORY_FILES
    ),
    *(
        path(
            f"runs/<int:pk>/champion.{item.suffix}",
            views.champion_file,
            {"name": item.name},
            f"champion.{item.suffix}",
        )
        for item in FORMATS.values()
    ),
]
