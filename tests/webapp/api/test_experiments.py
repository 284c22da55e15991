import pytest
from django.test import Client

import neatcore
from webapp.accounts.models import LabPolicy
from webapp.experiments.models import Experiment

SHORTEST = {"task": "xor", "method": "neat", "runs": 2, "seed": 1, "settings": {}}


def test_a_launched_spec_finishes_with_the_engines_own_results(api, work_off):
    path = f"/experiments/{api('POST', '/experiments', SHORTEST).json()['id']}"
    assert api("GET", path).json()["status"] == "queued"
    work_off()
    assert api("GET", path).json()["status"] == "finished"

    page = api("GET", f"{path}/runs").json()
    assert page["count"] == 2
    fields = {"seed", "fold", "solved", "evaluations", "generations", "fitness", "test_score"}
    for item, plan in zip(page["items"], neatcore.Spec.parse(SHORTEST).plans(), strict=True):
        run = neatcore.Run(plan)
        while not run.finished:
            run.advance(10)
        assert run.result().model_dump(include=fields | {"inputs_used"}).items() <= item.items()
        assert item["seconds"] > 0


def test_runs_come_a_hundred_to_a_page(api, launch):
    runs = f"{launch(runs=230)}/runs"

    def seeds(query):
        page = api("GET", f"{runs}?{query}").json()
        assert page["count"] == 230
        return [item["seed"] for item in page["items"]]

    assert seeds("") == list(range(1, 101))
    assert seeds("page=3") == seeds("offset=200") == list(range(201, 231))
    assert seeds("limit=2&page=2") == [3, 4]
    assert seeds("page=4") == []
    assert api("GET", f"{runs}?limit=1001").status_code == 422


def test_every_fault_of_a_spec_is_reported_at_once(api):
    spec = {"task": "xor", "rns": 3, "seed": "abc", "settings": {"population_sise": 5}}
    refused = api("POST", "/experiments", spec)
    assert refused.status_code == 422
    paths = [problem["path"] for problem in refused.json()["problems"]]
    assert sorted(paths) == [["rns"], ["seed"], ["settings", "population_sise"]]
    assert "population_size" in refused.json()["detail"]
    assert not Experiment.objects.exists()


@pytest.mark.parametrize("path", ["/experiments", "/estimate"])
def test_no_module_path_or_unlisted_environment_is_accepted(api, path, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("open(__file__ + '.ran', 'w').close()")
    (tmp_path / "table.csv").write_text("a,y\n1,2\n3,4\n")
    monkeypatch.syspath_prepend(tmp_path)
    for task in ("planted:Task", "gym:planted:Env-v0", "gym:Taxi-v3", str(tmp_path / "table.csv")):
        assert api("POST", path, {"task": task}).json()["problems"][0]["path"] == ["task"]
    assert not (tmp_path / "planted.py.ran").exists()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("", 422),
        ("{not json", 400),
        ("[]", 422),
        ('{"task": ["xor"]}', 422),
        ('{"task": "xor", "name": "\\u0000"}', 422),
        ('{"task": "xor", "name": "\\ud800"}', 422),
        ('{"task": "xor", "runs": 1e99}', 422),
        ('{"task": "xor", "settings": {"compatibility_threshold": NaN}}', 422),
        ('{"task": "table", "dataset": 1000000000000000000000000}', 404),
        pytest.param("[" * 100_000, 400, id="deep"),
        pytest.param(" " * 3_000_000, 413, id="large"),
    ],
)
def test_a_malformed_body_gets_a_reason(api, body, status):
    refused = api.post("/api/experiments", body, content_type="application/json")
    assert refused.status_code == status
    assert refused.json()["detail"]


def test_a_launch_key_launches_once(launch):
    assert launch(launch_key="cell 3") == launch(launch_key="cell 3") != launch(launch_key="cell 4")


def test_a_limit_is_explained(api):
    LabPolicy.objects.create(max_unfinished_runs=1)
    assert "may have 1 unfinished" in api("POST", "/experiments", SHORTEST).json()["detail"]


def test_an_estimate_launches_nothing(api):
    spec = SHORTEST | {"sweep": {"population_size": [50, 100, 200]}}
    assert api("POST", "/estimate", spec).json()["runs"] == 6
    assert not Experiment.objects.exists()


def test_experiments_are_annotated_found_and_deleted(api, launch):
    first, second = launch(name="Alpha"), launch(name="Beta")
    api("PATCH", first, {"tags": ["Thesis"], "notes": "chapter two"})
    changed = api("PATCH", first, {"visibility": "private"}).json()
    assert (changed["name"], changed["tags"], changed["visibility"]) == (
        "Alpha",
        ["thesis"],
        "private",
    )
    assert api("PATCH", first, {"visiblity": "lab"}).json()["problems"][0]["path"] == ["visiblity"]

    def names(query):
        return [item["name"] for item in api("GET", f"/experiments?{query}").json()["items"]]

    assert names("") == names("status=queued") == ["Beta", "Alpha"]
    assert names("sort=name") == ["Alpha", "Beta"]
    assert names("tag=thesis") == names("text=chapter") == ["Alpha"]
    assert api("DELETE", second).status_code == 204
    assert names("") == ["Alpha"]


def test_an_experiment_is_paused_resumed_enlarged_cloned_and_cancelled(api, launch):
    path = launch(runs=2)
    for verb, status in [("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")]:
        assert api("POST", f"{path}/{verb}").json() == {"changed": 2}
        assert api("GET", path).json()["status"] == status
    assert api("POST", f"{path}/seeds", {"count": 3}).json()["counts"]["queued"] == 3
    clone = api("POST", f"{path}/clone").json()
    assert (f"/experiments/{clone['parent']}", clone["run_count"]) == (path, 5)


def test_revoking_a_link_shuts_out_those_who_have_opened_it(api, launch):
    path = launch(runs=2, visibility="private")
    link = api("POST", f"{path}/read-only-link").json()["url"]
    assert api("GET", path).json()["read_only_link"] == link
    guest = Client()
    assert guest.get(link).url == path
    assert guest.get(path).status_code == 200

    api("DELETE", f"{path}/read-only-link")
    assert guest.get(link).status_code == 404
    assert guest.get(path).url.startswith("/sign-in")
    assert api("POST", f"{path}/read-only-link").json()["url"] != link
    assert guest.get(path).status_code == 302
