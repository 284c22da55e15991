import re

from django.test import Client

from webapp.accounts.models import Token


def call(token):
    return Client().get("/api/account", headers={"Authorization": f"Bearer {token}"})


def test_a_token_is_shown_once_stored_hashed_and_revocable(owner, client_of):
    browser = client_of(owner)
    page = browser.post("/account/tokens", {"name": "<b>notebook</b>"})
    token = re.search(r"neatlab_[\w-]{43}", page.text)[0]
    assert "no-store" in page["Cache-Control"]
    assert "<b>notebook" not in page.text
    assert token not in browser.get("/account").text
    assert token[8:] not in str(Token.objects.values())

    assert call(token).json()["username"] == "owner"
    stored = Token.objects.get()
    assert stored.last_used_at
    assert call(stored.digest).status_code == 401

    browser.post(f"/account/tokens/{stored.pk}/revoke")
    assert call(token).status_code == 401


def test_a_browsers_cookie_is_not_a_token(owner, client_of):
    refused = client_of(owner).get("/api/account")
    assert refused.status_code == 401
    assert "Bearer" in refused.json()["detail"]


def test_the_commands_give_the_first_administrator_a_token_and_a_way_back_in(lab):
    assert lab.api("GET", "/api/account")["role"] == "administrator"
    link = lab.command("sign-in-link", "admin", "--port", lab.port).stdout.strip()
    assert re.fullmatch(rf"{lab.url}/sign-in/[\w-]+", link)
    refused = lab.command("sign-in-link", "nobody", check=False)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "'nobody'" in refused.stderr
