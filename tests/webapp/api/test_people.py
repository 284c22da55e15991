import re

from django.contrib.auth import get_user
from django.test import Client


def test_a_script_sets_up_a_class(administrator, api_of):
    api = api_of(administrator)
    invitation = api("POST", "/invitations", {"places": 30}).json()
    password = dict.fromkeys(["password1", "password2"], "pole balancing")
    Client().post(invitation["url"], {"username": "student", **password})
    assert api("GET", "/invitations").json()["items"][0]["used"] == 1
    api("DELETE", f"/invitations/{invitation['id']}")
    assert Client().get(invitation["url"]).status_code == 404

    before = api("GET", "/policy").json()
    assert api("PATCH", "/policy", {"max_storage_mb": 9}).json() == before | {"max_storage_mb": 9}
    student = api("GET", "/people").json()["items"][1]
    assert student["byte_limit"] == 9 * 2**20
    path = f"/people/{student['id']}"
    changed = api("PATCH", path, {"max_unfinished_runs": 7}).json()
    assert changed == student | {"max_unfinished_runs": 7, "run_limit": 7}
    assert api("PATCH", path, {"max_storage_mb": -1}).status_code == 422

    browser = Client()
    browser.post(api("POST", f"{path}/sign-in-link").json()["url"])
    assert get_user(browser).username == "student"
    assert api("PATCH", f"/people/{administrator.pk}", {"role": "viewer"}).status_code == 422
    assert api("GET", "/disk").json()["database_bytes"] > 0


def test_a_member_cannot_give_themselves_a_role(api):
    assert api("PATCH", "/account", {"username": "me", "role": "administrator"}).status_code == 422
    assert api("PATCH", "/account", {"username": "me"}).json()["role"] == "member"


def test_tokens_are_created_listed_without_their_secret_and_revoked(api):
    new = api("POST", "/tokens", {"name": "cluster"}).json()
    other = Client(headers={"Authorization": f"Bearer {new['token']}"})
    listed = other.get("/api/tokens")
    assert listed.json()["count"] == 2
    assert new["token"] not in listed.text
    api("DELETE", f"/tokens/{new['id']}")
    assert other.get("/api/tokens").status_code == 401


def test_changing_the_password_takes_the_old_one(api, owner):
    owner.set_password("pole balancing")
    owner.save()
    change = {"old_password": "wrong", "new_password": "speciation works"}
    assert api("PUT", "/account/password", change).status_code == 422
    api("PUT", "/account/password", change | {"old_password": "pole balancing"})
    owner.refresh_from_db()
    assert owner.check_password("speciation works")


def test_every_reference_in_the_schema_leads_somewhere(api):
    schema = api("GET", "/openapi.json")
    named = set(re.findall(r'"\$ref": "#/components/schemas/([^"]+)"', schema.text))
    assert "ExperimentDetail" in named
    assert named <= schema.json()["components"]["schemas"].keys()
    assert "#/$defs" not in schema.text
