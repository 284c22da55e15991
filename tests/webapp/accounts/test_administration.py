import re

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from webapp.accounts.forms import JoinForm
from webapp.accounts.models import Invitation, LabPolicy, Role, User


@pytest.fixture
def teacher(administrator, client_of):
    return client_of(administrator)


def invite(teacher, **fields):
    data = {"role": "member", "places": 1, "days": 7} | fields
    page = teacher.post("/administration/invitations", data, follow=True)
    return re.search(r"/join/[\w-]+", page.text)[0]


def joining(name, password="pole balancing"):
    return {"username": name, "password1": password, "password2": password}


def test_one_link_serves_a_class_and_no_more(teacher):
    link = invite(teacher, places=3)
    for number in range(3):
        student = Client()
        assert student.post(link, joining(f"student{number}")).url == "/"
        assert get_user(student).role == Role.MEMBER
    assert Client().post(link, joining("one-too-many")).status_code == 404
    assert User.objects.filter(role=Role.MEMBER).count() == 3


def test_a_link_has_the_labs_address_or_says_that_it_is_local(teacher, settings):
    settings.ALLOWED_HOSTS = ["testserver", "localhost"]
    link = invite(teacher)
    assert "only on this computer" in teacher.get("/administration", SERVER_NAME="localhost").text
    settings.LAB_URL = "https://lab.example.org"
    page = teacher.get("/administration", SERVER_NAME="localhost").text
    assert f"https://lab.example.org{link}" in page
    assert "only on this computer" not in page


def test_the_role_is_the_invitations_whatever_is_sent(teacher):
    Client().post(invite(teacher, role="viewer"), joining("wall") | {"role": "administrator"})
    assert User.objects.get(username="wall").role == Role.VIEWER


@pytest.mark.parametrize("data", [joining("Administrator"), joining("new", "password"), {"a": 1}])
def test_a_refused_form_takes_no_place(teacher, data):
    assert Client().post(invite(teacher), data).context["form"].errors
    assert Invitation.objects.get().used == 0


def test_of_two_who_opened_the_last_place_only_one_joins(teacher):
    invite(teacher)
    invitation = Invitation.objects.get()
    forms = [JoinForm(joining("first")), JoinForm(joining("second"))]
    assert all(form.is_valid() for form in forms)
    assert [bool(form.join(invitation)) for form in forms] == [True, False]


def test_expired_and_withdrawn_invitations_are_closed(teacher):
    expired = invite(teacher)
    Invitation.objects.update(expires_at=timezone.now())
    withdrawn = invite(teacher)
    assert Client().get(withdrawn).status_code == 200
    teacher.post(f"/administration/invitations/{Invitation.objects.open().get().pk}/revoke")
    assert [Client().get(link).status_code for link in (expired, withdrawn)] == [404, 404]


@pytest.mark.parametrize(
    "change", [{"role": "member", "is_active": "on"}, {"role": "administrator"}]
)
def test_an_administrator_cannot_remove_themselves(teacher, administrator, change):
    page = teacher.post(f"/administration/people/{administrator.pk}", change)
    assert "Only another administrator" in page.text
    assert User.objects.filter(role=Role.ADMINISTRATOR, is_active=True).exists()


def test_a_former_administrators_invitations_go_with_the_role(teacher, client_of):
    assistant = User.objects.create_user("assistant", role=Role.ADMINISTRATOR)
    link = invite(client_of(assistant), role="administrator")
    teacher.post(f"/administration/people/{assistant.pk}", {"role": "member", "is_active": "on"})
    assert Client().get(link).status_code == 404


def test_switching_someone_off_ends_their_sessions_and_tokens(teacher, owner, client_of, api_of):
    browser, api = client_of(owner), api_of(owner)
    teacher.post(f"/administration/people/{owner.pk}", {"role": "member"})
    assert browser.get("/account").status_code == 302
    assert api("GET", "/account").status_code == 401


def test_an_administrator_lets_someone_back_in(teacher, owner):
    page = teacher.post(f"/administration/people/{owner.pk}/link")
    forgetful = Client()
    assert forgetful.post(re.search(r"/sign-in/[\w-]+\?reset", page.text)[0]).url == "/account"
    assert get_user(forgetful) == owner


def test_the_policy_takes_limits_and_plain_environment_ids(teacher):
    data = {"max_storage_mb": 5, "allowed_environments": "Taxi-v3,\r\n CartPole-v1"}
    teacher.post("/administration/policy", data)
    page = teacher.post("/administration/policy", {"allowed_environments": "module:Env-v0"})
    assert "no colon" in page.text
    policy = LabPolicy.objects.get()
    assert (policy.max_storage_mb, policy.max_unfinished_runs) == (5, None)
    assert policy.allowed_environments == ["CartPole-v1", "Taxi-v3"]
