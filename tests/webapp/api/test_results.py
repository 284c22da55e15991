from statistics import fmean

import pytest

import neatcore


def test_a_runs_history_can_be_followed(api, finished_run):
    run = finished_run()
    history = api("GET", f"{run}/generations").json()["items"]
    assert [row["generation"] for row in history] == [1, 2, 3, 4]
    assert history[-1]["evaluations"] == api("GET", run).json()["evaluations"]
    assert api("GET", f"{run}/generations?after=3").json()["items"] == history[3:]
    assert api("GET", f"{run}/species").json()["items"][0]["first_generation"] == 1


def test_the_champion_answers_alike_in_the_lab_and_at_home(api, finished_run):
    run = finished_run()
    champion = neatcore.Champion.model_validate_json(api("GET", f"{run}/champion").content)
    cases = [[0, 0], [0, 1], [1, 0], [1, 1]]
    answers = api("POST", f"{run}/predict", {"observations": cases}).json()["answers"]
    assert answers == [champion.predict(case) for case in cases]

    first = api("GET", f"{run}/champions").json()["items"][0]
    earliest = api("GET", f"{run}/champion?generation={first['generation']}").json()
    assert earliest["fitness"] == first["fitness"]
    for wrong in ([1], ["a", 1], [None, 1], [1e308, 1e308, 1]):
        assert api("POST", f"{run}/predict", {"observations": [wrong]}).status_code == 422


def test_a_queued_run_has_a_place_and_no_champion(api, launch):
    run = api("GET", f"{launch(runs=2)}/runs").json()["items"][1]
    assert api("GET", f"/runs/{run['id']}").json()["queue_position"] == 2
    assert "no champion yet" in api("GET", f"/runs/{run['id']}/champion").json()["detail"]
    assert "No worker" in api("GET", "/status").json()["notice"]


def test_a_run_is_extended_and_forked(api, finished_run, work_off):
    run = finished_run()
    fork = api("POST", f"{run}/fork", {"settings": {"max_generations": 7}}).json()
    api("POST", f"{run}/extend", {"generations": 2})
    work_off()
    assert api("GET", run).json()["generations"] == 6
    fork = api("GET", f"/runs/{fork['id']}").json()
    assert (f"/runs/{fork['parent']}", fork["forked_at"], fork["generations"]) == (run, 4, 7)


def test_a_balancer_has_a_replay_and_xor_has_none(api, finished_run):
    episode = api("GET", f"{finished_run(task='double-pole')}/replay").json()
    assert len(episode["states"][0]) == len(episode["names"])
    assert api("GET", f"{finished_run()}/replay").status_code == 422


def test_statistics_describe_the_runs_and_test_against_a_chosen_baseline(api, launch, work_off):
    path, other = launch(runs=3, sweep={"population_size": [10, 30]}), launch(runs=2)
    work_off()
    found = api("GET", f"{path}/statistics?baseline=population_size=30&measure=fitness").json()
    fitness = [run["fitness"] for run in api("GET", f"{path}/runs?limit=3").json()["items"]]
    mean = found["variants"][0]["summary"]["measures"]["fitness"]["mean"]["value"]
    assert mean == pytest.approx(fmean(fitness))
    (test,) = found["comparisons"]
    assert (test["variant"], test["measure"]) == ("population_size=10", "fitness")
    assert "Did you mean 'fitness'" in api("GET", f"{path}/statistics?measure=fitnes").text

    both = "&".join(f"experiment={each.rpartition('/')[2]}" for each in (path, other))
    assert len(api("GET", f"/compare?{both}").json()["comparisons"]) == 2


def test_a_reproduction_shows_the_published_figure_beside_ours(api, work_off):
    assert "xor" in [item["name"] for item in api("GET", "/reproductions").json()["items"]]
    assert api("POST", "/reproductions/xor").json()["run_count"] == 100
    assert api("POST", "/reproductions/xor", {"rns": 2}).status_code == 422
    launched = api("POST", "/reproductions/xor", {"runs": 2}).json()
    assert launched["run_count"] == 2
    work_off()
    figures = api("GET", f"/experiments/{launched['id']}/reproduction").json()["figures"]
    row = next(row for row in figures if row["statistic"] == "evaluations_to_solve")
    assert row["published"] == 4755
    assert row["ours"]["value"] > 0


def test_every_task_and_method_on_offer_can_be_launched(api):
    tasks = {task["name"]: task for task in api("GET", "/tasks").json()["items"]}
    assert "start_angle" in tasks["double-pole"]["options"]["properties"]
    for task in tasks.keys() - {"table"}:
        assert api("POST", "/estimate", {"task": task}).status_code == 200, task
    for method in api("GET", "/methods").json()["items"]:
        assert api("POST", "/estimate", {"task": "xor", "method": method["name"]}).json()["runs"]
    assert "population_size" in api("GET", "/settings").json()["properties"]
