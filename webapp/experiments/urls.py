from django.urls import path

from webapp.experiments.views import (
    champion,
    compare,
    controls,
    experiment,
    experiment_list,
    home,
    launch,
    reproduce,
    run,
)

CHAMPION = "runs/<int:pk>/champions/<int:generation>"

urlpatterns = [
    path("", home.home, name="home"),
    path("feed", home.home_feed, name="home-feed"),
    path("launch", launch.launch, name="launch"),
    path("launch/preview", launch.preview, name="launch-preview"),
    path("papers", reproduce.reproduce, name="reproduce"),
    path("papers/launch", reproduce.launch, name="launch-reproduction"),
    path("papers/<int:pk>", reproduce.reproduction, name="reproduction"),
    path("papers/<int:pk>/feed", reproduce.feed, name="reproduction-feed"),
    path("papers/<int:pk>/tests", reproduce.tests_feed, name="reproduction-tests"),
    path("papers/<int:pk>/tests.csv", reproduce.tests_csv, name="reproduction-tests-csv"),
    path("experiments", experiment_list.experiment_list, name="experiment-list"),
    path("experiments/compare", compare.compare, name="compare"),
    path("experiments/compare/feed", compare.feed, name="compare-feed"),
    path("experiments/<int:pk>", experiment.experiment, name="experiment"),
    path("experiments/<int:pk>/feed", experiment.feed, name="experiment-feed"),
    path("experiments/<int:pk>/notes", experiment.annotate, name="annotate"),
    path("experiments/<int:pk>/runs", experiment_list.run_list, name="run-list"),
    path("experiments/<int:pk>/add-seeds", controls.add_seeds, name="add-seeds"),
    path(
        "experiments/<int:pk>/control/<slug:action>",
        controls.experiment_control,
        name="experiment-control",
    ),
    path("runs/<int:pk>", run.run_page, name="run"),
    path("runs/<int:pk>/feed", run.run_feed, name="run-feed"),
    path("runs/<int:pk>/species/<int:after>/<int:last>", run.species_zoom, name="species-zoom"),
    path("runs/<int:pk>/extend", controls.extend, name="extend"),
    path("runs/<int:pk>/fork", controls.fork, name="fork"),
    path("runs/<int:pk>/control/<slug:action>", controls.run_control, name="run-control"),
    path(f"{CHAMPION}/diagram", champion.diagram, name="champion-diagram"),
    path(f"{CHAMPION}/genes", champion.gene_tables, name="champion-genes"),
    path(f"{CHAMPION}/behaviour", champion.behaviour, name="champion-behaviour"),
]
