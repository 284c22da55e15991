from django.urls import path

from webapp.experiments.views import champion, controls, home, launch, run

CHAMPION = "runs/<int:pk>/champions/<int:generation>"

urlpatterns = [
    path("", home.home, name="home"),
    path("feed", home.home_feed, name="home-feed"),
    path("launch", launch.launch, name="launch"),
    path("launch/preview", launch.preview, name="launch-preview"),
    path("experiments/<int:pk>/add-seeds", controls.add_seeds, name="add-seeds"),
    path(
        "experiments/<int:pk>/control/<slug:action>",
        controls.experiment_control,
        name="experiment-control",
    ),
    path("runs/<int:pk>", run.run_page, name="run"),
    path("runs/<int:pk>/feed", run.run_feed, name="run-feed"),
    path("runs/<int:pk>/extend", controls.extend, name="extend"),
    path("runs/<int:pk>/fork", controls.fork, name="fork"),
    path("runs/<int:pk>/control/<slug:action>", controls.run_control, name="run-control"),
    path(f"{CHAMPION}/diagram", champion.diagram, name="champion-diagram"),
    path(f"{CHAMPION}/genes", champion.gene_tables, name="champion-genes"),
    path(f"{CHAMPION}/behaviour", champion.behaviour, name="champion-behaviour"),
]
