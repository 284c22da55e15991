import html

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from webapp.experiments import services
from webapp.experiments.models import Status


def launch(user, name, task="xor", runs=2, **more):
    return services.launch(
        user, {"task": task, "method": "neat", "name": name, "runs": runs}, **more
    )


@pytest.fixture
def lab_work(owner, teammate):
    alpha, beta = launch(owner, "alpha", runs=3), launch(teammate, "Beta", "double-pole")
    secret = launch(teammate, "secret", visibility="private")
    services.annotate(alpha, tags=["Thesis"], notes="100% sure of chapter three")
    services.annotate(secret, tags=["confidential"])
    beta.runs.update(status=Status.FINISHED, solved=True, evaluations=5, evaluations_to_solve=5)
    return alpha, beta, secret


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, ["Beta", "alpha"]),
        ({"text": "CHAPTER thes"}, ["alpha"]),
        ({"text": "%"}, ["alpha"]),
        ({"text": "secret\0"}, []),
        ({"tag": "thesis"}, ["alpha"]),
        ({"status": "finished"}, ["Beta"]),
        ({"task": "xor"}, ["alpha"]),
        ({"owner": "teammate"}, ["Beta"]),
        ({"sort": "name"}, ["alpha", "Beta"]),
        ({"sort": "-runs"}, ["alpha", "Beta"]),
        ({"sort": "solved"}, ["Beta", "alpha"]),
        ({"sort": "owner__password", "page": "x"}, ["Beta", "alpha"]),
    ],
)
def test_the_list_is_searched_filtered_and_sorted(client_of, owner, lab_work, query, names):
    response = client_of(owner).get(reverse("experiment-list"), query)
    assert [experiment.name for experiment in response.context["page"]] == names
    assert "confidential" not in response.text


def test_the_lists_queries_do_not_grow(client_of, owner, lab_work):
    browser = client_of(owner)

    def queries():
        with CaptureQueriesContext(connection) as seen:
            browser.get(reverse("experiment-list"))
        return len(seen)

    queries()  # A first visit also writes the session.
    before = queries()
    for number in range(5):
        services.annotate(launch(owner, f"more {number}"), tags=[f"tag {number}"])
    assert queries() == before


def test_only_the_owner_annotates_and_a_mistake_loses_nothing(client_of, owner, teammate, lab_work):
    alpha = lab_work[0]
    url, browser = reverse("annotate", args=[alpha.pk]), client_of(owner)
    form = {"name": "<i>Renamed", "tags": "Draft,  to  do, draft,", "notes": "<script>"}
    assert client_of(teammate).post(url, form).status_code == 403

    refused = browser.post(url, form | {"tags": "x" * 41})
    assert list(refused.context["form"].errors) == ["tags"]
    assert "x" * 41 in refused.text
    assert refused.context["experiment"].name == "alpha"

    text = browser.post(url, form, follow=True).text
    assert [tag.name for tag in alpha.tags.all()] == ["draft", "to do"]
    assert "<h1>&lt;i&gt;Renamed</h1>" in text
    assert "<p>&lt;script&gt;</p>" in text


def compare(browser, *experiments):
    return browser.get(reverse("compare"), {"experiment": [each.pk for each in experiments]})


def test_experiments_of_one_task_are_tested_side_by_side(client_of, owner):
    slow, fast = launch(owner, "same name", runs=6), launch(owner, "same name", runs=6)
    for experiment, cost in ((slow, 900), (fast, 100)):
        experiment.runs.update(status=Status.FINISHED, solved=True, evaluations_to_solve=cost)
    text = html.unescape(compare(client_of(owner), fast, slow).text)
    assert f"“#{fast.pk} same name” does better than “#{slow.pk} same name”" in text


def test_different_tasks_are_shown_together_but_not_tested(client_of, owner, lab_work):
    response = compare(client_of(owner), *lab_work[:2])
    assert "not tested against each other" in response.text
    assert response.context["report"].comparisons == []
    figures = client_of(owner).get(response.context["feed"]).json()["figures"]
    assert figures["share-solved"]["data"][0]["y"][-1] == 1


def test_comparing_needs_two_experiments_that_one_may_read(client_of, owner, lab_work):
    alpha, _, secret = lab_work
    assert compare(client_of(owner), alpha).url == reverse("experiment-list")
    assert compare(client_of(owner), alpha, secret).status_code == 404
