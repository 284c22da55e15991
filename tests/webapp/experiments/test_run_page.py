import pytest

import neatcore
from webapp.datasets.services import upload
from webapp.experiments import samples, services
from webapp.experiments.genes import Gene, align, shortlist
from webapp.experiments.models import Experiment, Run, Status
from webapp.experiments.results.grid import squares_to_scale


@pytest.fixture
def browser(client_of, owner):
    return client_of(owner)


@pytest.fixture
def queued(owner):
    def launch(task="xor", runs=1, **settings):
        spec = {"task": task, "method": "neat", "runs": runs, "settings": settings}
        return services.launch(owner, spec).runs.last()

    return launch


@pytest.fixture
def finished(queued, work_off):
    def evolve(*arguments, **settings):
        run = queued(*arguments, **settings)
        work_off()
        run.refresh_from_db()
        return run

    return evolve


def curve(answer, name):
    return next(trace for trace in answer["curves"]["fitness"]["data"] if trace["name"] == name)


@pytest.mark.parametrize(
    ("status", "words", "live"),
    [
        (Status.QUEUED, "number 3 in the queue", True),
        (Status.RUNNING, "Scoring the first", True),
        (Status.PAUSED, "Paused before its first generation", True),
        (Status.CANCELLED, "Cancelled before its first generation", False),
        (Status.FAILED, "No &lt;memory&gt; left", False),
    ],
)
def test_a_run_without_history_says_why(browser, queued, status, words, live):
    run = queued(runs=3)
    Run.objects.filter(pk=run.pk).update(status=status, error="No <memory> left\nTraceback")

    answer = browser.get(f"/runs/{run.pk}/feed").json()

    assert words in browser.get(f"/runs/{run.pk}").text
    assert words in answer["fragments"]["summary"]
    assert answer["live"] == live


def test_a_waiting_run_and_the_home_page_say_when_there_is_no_worker(browser, queued):
    for address in (queued().get_absolute_url(), "/"):
        assert "No worker is running" in browser.get(address).text


def test_a_live_page_is_sent_only_what_is_new(browser, finished):
    run = finished(max_generations=30, stop_when_solved=False)

    def poll(generations, cursor=""):
        Run.objects.update(status=Status.RUNNING, generations=generations)
        return browser.get(f"/runs/{run.pk}/feed", {"cursor": cursor}).json()

    first = poll(20)
    idle, second = poll(20, first["cursor"]), poll(30, first["cursor"])
    rewound = poll(10, second["cursor"])

    stored = list(run.history.values_list("best", flat=True))
    assert curve(first, "Best")["y"] + curve(second, "Best")["y"] == stored
    assert first["champions"] + second["champions"] == [c.generation for c in run.champions.all()]
    assert not idle.keys() & {"curves", "species"}
    assert max(second["species"]["data"][-1]["y"]) == 30
    assert (rewound["after"], curve(rewound, "Best")["y"]) == (0, stored[:10])


@pytest.mark.parametrize(("generations", "step"), [(3, 1), (40, None)])
def test_a_short_run_has_no_ticks_between_generations(browser, finished, generations, step):
    run = finished(max_generations=generations, stop_when_solved=False)

    answer = browser.get(f"/runs/{run.pk}/feed").json()

    assert answer["curves"]["fitness"]["layout"]["xaxis"].get("dtick") == step
    assert answer["species"]["layout"]["yaxis"].get("dtick") == step


def test_home_shows_each_result_and_the_champions_that_one_may_see(
    browser, client_of, teammate, finished
):
    solved, unsolved = finished(runs=2), finished(max_generations=1)
    Experiment.objects.filter(pk=unsolved.experiment_id).update(visibility="private")

    page = browser.get("/")

    assert "2 of 2 solved" in page.text
    assert f"Fitness {unsolved.fitness:.4g}" in page.text
    shown = [run.experiment for run in page.context["champions"]]
    assert shown == [unsolved.experiment, solved.experiment]
    assert [run.experiment for run in client_of(teammate).get("/").context["champions"]] == [
        solved.experiment
    ]


@pytest.mark.parametrize(("runs", "squares"), [(5, 5), (1000, 92)])
def test_a_running_experiments_squares_are_to_scale(queued, runs, squares):
    run = queued(runs=runs)
    Run.objects.filter(seed__lte=runs // 5).update(status=Status.FINISHED, solved=True)

    drawn = squares_to_scale(Experiment.objects.get(pk=run.experiment_id))

    assert len(drawn) == squares
    assert drawn.count("solved") == pytest.approx(squares / 5, abs=0.9)


@pytest.mark.parametrize("few", [100, 1000])
def test_a_long_history_is_thinned_without_losing_a_spike(finished, monkeypatch, few):
    run = finished(max_generations=500, stop_when_solved=False, population_size=10)
    run.history.filter(generation=333).update(best=99)
    run.history.filter(generation=334).update(best=None, mean=None, std=None)
    monkeypatch.setattr(samples, "FEW", few)
    monkeypatch.setattr(samples, "CHUNK", 200)

    rows = samples.curves(run, 0, 60)

    assert len(rows) <= 60
    assert (rows["generation"][0], rows["generation"][-1]) == (1, 500)
    assert 99 in rows["best"]


@pytest.mark.parametrize(("most", "numbers"), [(1, [1]), (3, [1, 5, 3]), (9, [1, 5, 3, 4, 2])])
def test_the_species_that_lived_until_last_are_listed_however_old(queued, most, numbers):
    run = queued()
    for number, last in enumerate([9, 2, 7, 4, 9], start=1):
        run.species.create(number=number, first_generation=1, last_generation=last, peak_size=1)

    assert [one.number for one in samples.latest_species(run, most)] == numbers


def test_zooming_into_a_sampled_species_picture_gives_every_generation(browser, finished):
    run = finished(max_generations=400, stop_when_solved=False, population_size=10)

    whole = browser.get(f"/runs/{run.pk}/feed").json()["species"]
    zoomed = browser.get(f"/runs/{run.pk}/species/380/999").json()["figures"]["species"]

    assert len(set(whole["data"][-1]["y"])) <= samples.SPECIES_ROWS + 1
    assert set(zoomed["data"][-1]["y"]) == set(range(381, 401))


def test_the_surface_of_a_solved_xor_has_the_right_answer_in_each_corner(browser, finished):
    run = finished()

    answer = browser.get(f"/runs/{run.pk}/champions/{run.generations}/behaviour").json()

    plane = answer["figures"]["surface"]["data"][0]
    ends = [min(range(len(plane["x"])), key=lambda i: abs(plane["x"][i] - x)) for x in (0, 1)]
    assert [[plane["z"][y][x] >= 0.5 for x in ends] for y in ends] == [[0, 1], [1, 0]]


def test_a_private_tables_rows_are_not_plotted_for_others(
    browser, client_of, owner, teammate, work_off
):
    rows = "".join(f"{i % 7}.5,{i % 11}.5,{'ab'[i % 7 > 3]}\n" for i in range(60))
    table = upload(owner, "secret.csv", f"u,v,class\n{rows}".encode(), visibility="private")
    spec = {"task": "table", "method": "neat", "settings": {"max_generations": 2}}
    run = services.launch(owner, spec, dataset=table, visibility="lab").runs.get()
    work_off()

    address = f"/runs/{run.pk}/champions/2/behaviour"

    marks = browser.get(address).json()["figures"]["surface"]["data"][1]
    assert marks["name"] == "Should be a"
    assert {round(x, 3) for x in marks["x"]} == {0.5, 1.5, 2.5, 3.5}
    assert client_of(teammate).get(address).json()["figures"] == {}


def test_each_champion_of_a_pole_run_has_its_own_episode(browser, finished):
    run = finished("double-pole")

    first, last = (
        browser.get(f"/runs/{run.pk}/champions/{generation}/behaviour").json()["replay"]
        for generation in (1, run.generations)
    )

    assert first["details"]["fell"]
    assert not last["details"]["fell"]
    assert len(last["activity"][0]) == len(last["nodes"])


def test_genes_align_as_in_the_papers_figure_4():
    def genome(*numbers):
        return [
            Gene(neatcore.Link(innovation=n, source=0, target=1, weight=1), "", "") for n in numbers
        ]

    columns = align(genome(1, 2, 3, 4, 5, 8), genome(1, 2, 3, 4, 5, 6, 7, 9, 10))

    assert [column.kind for column in columns] == ["matching"] * 5 + ["disjoint"] * 3 + [
        "excess"
    ] * 2
    assert [column.innovation for column in columns if column.second is None] == [8]


def test_a_run_can_be_extended_and_forked(browser, finished, work_off):
    run = finished(max_generations=3)

    browser.post(f"/runs/{run.pk}/extend", {"generations": 2, "nonce": "one"})
    work_off()
    refused = browser.post(f"/runs/{run.pk}/fork", {"set-add_node_rate": "7"})
    forked = browser.post(f"/runs/{run.pk}/fork", {"set-add_node_rate": "0.5"}, follow=True)

    assert refused.context["form"].errors.keys() == {"set-add_node_rate"}
    assert run.forks.get().variant.settings["add_node_rate"] == 0.5
    assert "forked after generation 5" in forked.text


def test_an_experiment_can_be_given_seeds_paused_and_deleted(browser, queued):
    experiment = queued().experiment
    address = experiment.get_absolute_url()

    browser.post(f"{address}/add-seeds", {"count": 2})
    browser.post(f"{address}/control/pause")
    assert list(experiment.runs.values_list("status", flat=True)) == [Status.PAUSED] * 3

    browser.post(f"{address}/control/delete")
    assert not Experiment.objects.exists()


def test_a_teammate_sees_no_controls_but_may_fork(client_of, teammate, finished):
    page = client_of(teammate).get(finished(max_generations=2).get_absolute_url()).text

    assert "/fork" in page
    assert "/control/" not in page


def test_the_home_page_costs_the_same_however_much_it_lists(
    browser, finished, queued, django_assert_num_queries, django_assert_max_num_queries
):
    def one_of_each():
        Run.objects.filter(status=Status.QUEUED).update(status=Status.PAUSED)
        for _ in range(2):
            run = finished(max_generations=3)
        Run.objects.filter(pk=run.pk).update(status=Status.RUNNING)
        queued()

    one_of_each()
    browser.get("/")  # The first request of a session also stores it.
    with django_assert_max_num_queries(20) as few:
        browser.get("/feed")
    count = len(few)
    one_of_each()
    with django_assert_num_queries(count):
        board = browser.get("/feed").json()["fragments"]["board"]

    assert board.count("<polyline") == 2
    assert "Runs waiting" in board


def test_a_long_list_of_genes_keeps_the_enabled_ones():
    links = [
        neatcore.Link(innovation=n, source=0, target=1, weight=1, enabled=n > 7) for n in range(10)
    ]
    own = [Gene(link, "in", "out") for link in links]

    assert [gene.link.innovation for gene in shortlist(own, 3)] == [0, 8, 9]
    assert [column.innovation for column in shortlist(align(own, own[:2]), 3)] == [0, 8, 9]


def test_a_shared_home_board_holds_nothing_that_its_reader_may_not_see(
    browser, client_of, teammate, queued
):
    queued()
    Experiment.objects.update(name="Unpublished idea")
    boards = [client.get("/feed").text for client in (browser, client_of(teammate))]
    Experiment.objects.update(visibility="private")
    boards += [client.get("/feed").text for client in (browser, client_of(teammate))]

    assert ["Unpublished idea" in board for board in boards] == [True, True, True, False]


def test_the_controls_are_sent_again_when_the_run_changes_state(browser, queued):
    address = f"{queued().get_absolute_url()}/feed"
    cursor = {"cursor": browser.get(address).json()["cursor"]}
    assert "head" not in browser.get(address, cursor).json()["fragments"]
    Run.objects.update(status=Status.PAUSED)
    assert "Resume" in browser.get(address, cursor).json()["fragments"]["head"]
