import csv
from statistics import mean

import pytest
from django.urls import reverse

from neatcore.analysis import format_number
from neatcore.analysis.reproductions import REPRODUCTIONS
from webapp.experiments import services
from webapp.experiments.models import Experiment, Status


def test_one_click_launches_the_full_reproduction_once(client_of, owner, viewer):
    url, form = reverse("launch-reproduction"), {"name": "xor", "launch_key": "once"}
    assert client_of(viewer).post(url, form).status_code == 403
    for _ in range(2):
        response = client_of(owner).post(url, form, follow=True)
    assert Experiment.objects.get().run_count == 100
    assert "4,755" in response.text
    assert "Choose one of" in client_of(owner).post(url, {"name": "other"}, follow=True).text


def test_our_figures_arrive_beside_the_published_ones(client_of, owner, work_off):
    experiment, browser = services.reproduce(owner, "xor", seeds=3), client_of(owner)
    url = reverse("reproduction-feed", args=[experiment.pk])
    assert url in browser.get(reverse("reproduce")).text
    waiting = browser.get(url).json()
    work_off()
    table = browser.get(url, {"cursor": waiting["cursor"]}).json()["fragments"]["table"]
    ours = format_number(mean(run.evaluations for run in experiment.runs.filter(solved=True)))
    assert ours in table
    assert ours not in waiting["fragments"]["table"]


def test_a_private_reproduction_is_not_offered_to_others(client_of, owner, teammate):
    services.reproduce(owner, "xor", seeds=2)
    Experiment.objects.update(visibility="private")
    cards = client_of(teammate).get(reverse("reproduce")).context["cards"]
    assert [card["experiment"] for card in cards] == [None] * 6


@pytest.mark.parametrize(("name", "charts"), [("sample-size", 2), ("initial-topology", 15)])
def test_the_second_papers_figures_are_redrawn_and_tested(client_of, owner, name, charts):
    spec = REPRODUCTIONS[name].sized(4) | {"folds": 2}
    experiment, browser = services.launch(owner, spec, reproduction=name), client_of(owner)

    def get(view, **query):
        return browser.get(reverse(view, args=[experiment.pk]), query)

    assert get("reproduction-tests").json()["fragments"] == {}
    measures = {"frequency": 1, "thresholded_frequency": 1, "weight_sum": 1}
    features = [{"name": f"{flag}", "relevant": flag, **measures} for flag in (True, False)]
    experiment.runs.update(status=Status.CANCELLED)
    for method, accuracy in (("fd-neat", 0.75), ("fs-neat", 0.5)):
        first = experiment.variants.filter(method=method).first()
        first.runs.update(status=Status.FINISHED, test_score=accuracy, features=features)

    figures = get("reproduction-feed", figures=1).json()["figures"]
    assert len(figures) == get("reproduction").text.count("data-chart=") == charts
    accuracy = {trace["name"]: trace["y"] for trace in next(iter(figures.values()))["data"]}
    assert (accuracy["FD-NEAT"], accuracy["FS-NEAT"]) == ([0.75], [0.5])
    assert accuracy["FS-NEAT, published"] == [1]
    assert "FD-NEAT against FS-NEAT" in get("reproduction-tests").json()["fragments"]["tests"]
    tests = csv.DictReader(get("reproduction-tests-csv").text.splitlines())
    assert [test["measure"] for test in tests if float(test["p"]) < 0.05] == ["Test accuracy"]
