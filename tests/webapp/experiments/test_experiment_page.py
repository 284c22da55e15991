import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from webapp.experiments import services
from webapp.experiments.models import Generation, Status
from webapp.experiments.results import update

BRIEF = {"task": "xor", "method": "neat", "settings": {"max_generations": 2}}
SWEEP = {**BRIEF, "runs": 6, "sweep": {"population_size": [10, 20]}}


@pytest.fixture
def browser(client_of, owner):
    return client_of(owner)


def page(browser, experiment, **query):
    response = browser.get(experiment.get_absolute_url(), query)
    assert response.status_code == 200
    return html.unescape(response.text)


def feed(browser, experiment, **query):
    return browser.get(reverse("experiment-feed", args=[experiment.pk]), query).json()


def finish(variant, costs):
    """Give a variant's runs known results: solved after each cost, or unsolved for None."""
    for run, cost in zip(variant.runs.all(), costs, strict=True):
        variant.runs.filter(pk=run.pk).update(
            status=Status.FINISHED,
            solved=bool(cost),
            evaluations=cost or 1000,
            evaluations_to_solve=cost,
            fitness=15,
            links=7,
            hidden_nodes=1,
            improvements=[[10, 9.0], [cost or 500, 15.0]],
        )


@pytest.fixture
def decided(owner):
    experiment = services.launch(owner, SWEEP)
    slow, fast = experiment.variants.all()
    finish(slow, [700, 800, 900, 950, None, None])
    finish(fast, [100, 200, 300, 400, 500, 600])
    return experiment


def test_the_page_tests_each_variant_against_the_chosen_baseline(browser, decided):
    assert "“population_size=20” does better than “population_size=10”" in page(browser, decided)
    text = page(browser, decided, baseline=decided.variants.last().pk)
    assert "“population_size=10” does worse than “population_size=20”" in text
    assert "no clear difference in links" in page(browser, decided, measure="links")


def test_the_charts_keep_unsolved_runs(browser, decided):
    figures = feed(browser, decided)["figures"]
    assert [trace["y"][-1] for trace in figures["share-solved"]["data"]] == [4 / 6, 1]
    (swept,) = figures["sweep-population_size"]["data"]
    assert (swept["x"], swept["y"]) == ([10, 20], [925, 350])
    assert "population_size=10 (2 unsolved)" in [t["name"] for t in figures["evaluations"]["data"]]


def test_single_runs_come_on_demand(browser, decided):
    def single(**query):
        traces = feed(browser, decided, **query)["figures"]["fitness-curves"]["data"]
        return [trace["x"].count(None) for trace in traces if "single runs" in trace["name"]]

    assert (single(), single(single="on")) == ([], [6, 6])


def test_crashed_runs_are_counted_apart_with_their_cause(browser, decided):
    decided.runs.filter(solved=False).update(status=Status.FAILED, error="Out of <b>\nTraceback")
    text = browser.get(decided.get_absolute_url()).text
    assert "and 2 crashed" in text
    assert "Out of &lt;b&gt;" in text
    assert "6 and 4 runs" in text


def test_a_poll_sends_only_what_changed(browser, owner):
    experiment = services.launch(owner, SWEEP)
    first = feed(browser, experiment)
    assert first["live"]
    assert feed(browser, experiment, cursor=first["cursor"])["figures"] == {}

    run = experiment.runs.first()
    zeros = {field.name: 0 for field in Generation._meta.fields[2:-1]}
    for generation, best in ((1, 3.0), (2, 5.0)):
        figures = {"generation": generation, "evaluations": 10 * generation, "best_so_far": best}
        Generation.objects.create(run=run, packed_species=b"", **zeros | figures)
    experiment.runs.filter(pk=run.pk).update(status=Status.RUNNING, generations=2, evaluations=20)
    second = feed(browser, experiment, cursor=first["cursor"])
    assert "summary" not in second["fragments"]
    assert second["figures"]["fitness-curves"]["data"][0]["y"] == [3, 5, None]

    for variant in experiment.variants.all():
        finish(variant, [10] * 6)
    last = feed(browser, experiment, cursor=second["cursor"])
    assert "100%" in last["fragments"]["summary"]
    assert not last["live"]


def test_readers_of_a_large_experiment_share_its_analysis_but_not_its_controls(
    browser, owner, teammate, client_of, monkeypatch
):
    monkeypatch.setattr(update, "seconds_between", lambda _: 600)
    experiment = services.launch(owner, SWEEP | {"runs": update.MANY_RUNS})
    first, second = experiment.variants.all()
    own = feed(browser, experiment)
    finish(first, [10] * update.MANY_RUNS)
    other = feed(client_of(teammate), experiment)
    assert (other["cursor"], other["figures"]) == (own["cursor"], own["figures"])
    assert "Pause" in own["fragments"]["actions"]
    assert "Pause" not in other["fragments"]["actions"]
    assert feed(browser, experiment, baseline=second.pk)["cursor"] != own["cursor"]

    finish(second, [10] * update.MANY_RUNS)
    last = feed(browser, experiment, cursor=own["cursor"])
    assert "100%" in last["fragments"]["summary"]
    assert not last["live"]


@pytest.mark.parametrize("status", [Status.QUEUED, Status.PAUSED, Status.CANCELLED, Status.FAILED])
def test_the_page_renders_with_no_finished_run(browser, owner, status):
    spec = {"task": "noisy-xor", "runs": 2, "folds": 2, "sweep": {"method": ["neat", "fs-neat"]}}
    experiment = services.launch(owner, spec)
    experiment.runs.update(status=status)
    assert "Too few finished" in page(browser, experiment, measure="test_score", baseline="x")
    assert not any(figure["data"] for figure in feed(browser, experiment)["figures"].values())


def test_a_table_task_reports_its_inputs(browser, owner, work_off):
    experiment = services.launch(owner, {**BRIEF, "task": "noisy-xor", "runs": 3})
    work_off()
    (bars,) = feed(browser, experiment)["figures"]["inputs"]["data"]
    runs = experiment.runs.all()
    for name, share in zip(bars["y"], bars["x"], strict=True):
        assert share == sum(name in run.inputs_used for run in runs) / 3
    assert page(browser, experiment).count(">Relevant<") == 2


def test_one_run_leads_straight_to_its_page(browser, owner):
    experiment = services.launch(owner, BRIEF)
    assert (
        browser.get(experiment.get_absolute_url()).url == experiment.runs.get().get_absolute_url()
    )
    assert "Edit name" in page(browser, experiment, overview="")


def test_results_outlive_their_task(browser, decided):
    type(decided).objects.update(task="uninstalled")
    assert "does better" in page(browser, decided)


def test_queries_do_not_grow_with_runs_or_variants(browser, owner, decided):
    large = services.launch(owner, {**SWEEP, "sweep": {"population_size": [*range(10, 22)]}})
    for variant in large.variants.all():
        finish(variant, [100] * 6)

    def queries(experiment):
        with CaptureQueriesContext(connection) as seen:
            page(browser, experiment)
            feed(browser, experiment)
            browser.get(reverse("run-list", args=[experiment.pk]))
        assert not any("experiments_generation" in query["sql"] for query in seen)
        return len(seen)

    page(browser, decided)  # A first visit also writes the session.
    assert queries(large) == queries(decided)
    assert len(feed(browser, large)["figures"]["links"]["data"]) == 8
    chosen = large.variants.last()
    assert (
        feed(browser, large, show=chosen.pk)["figures"]["links"]["data"][0]["name"] == chosen.name
    )


def test_a_huge_grid_is_cut_short_in_every_variant(browser, decided, monkeypatch):
    monkeypatch.setattr("webapp.experiments.results.grid.MOST_SQUARES", 4)
    text = page(browser, decided)
    assert re.findall(r'[" ]\d+,\d,(\d),(?=[" ])', text) == ["1", "2", "1", "2"]
    assert "Solved: 10" in text


def test_runs_are_listed_by_state_and_sorted(browser, decided):
    url = reverse("run-list", args=[decided.pk])
    runs = browser.get(url, {"state": "solved", "sort": "-evaluations"}).context["page"]
    assert [run.evaluations for run in runs] == [950, *range(900, 0, -100)]


def test_tables_that_came_with_the_page_are_not_worked_out_again(browser, decided, monkeypatch):
    assert "summary" in feed(browser, decided, rendered="an earlier state")["fragments"]
    monkeypatch.delattr(update.Report, "fragments")

    answer = feed(browser, decided, rendered=update.state_of(decided))

    assert "share-solved" in answer["figures"]
