from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from webapp.accounts.credentials import first_administrator, issue_reset_link, issue_sign_in_link
from webapp.accounts.models import SignInLink, User
from webapp.accounts.views.entry import RESET_UNTIL

PASSWORD = "pole balancing"
NEW = {"new_password1": "speciation works", "new_password2": "speciation works"}


@pytest.fixture
def student(db):
    return User.objects.create_user("student", password=PASSWORD)


def sign_in(client, username="student", password=PASSWORD, **extra):
    return client.post("/sign-in", {"username": username, "password": password, **extra})


def test_a_new_lab_gets_one_administrator_with_no_password(db):
    first = first_administrator()
    assert first.is_administrator
    assert not first.has_usable_password()
    first.username = "teacher"
    first.save()
    assert first_administrator() == first
    assert User.objects.count() == 1


def test_a_link_signs_in_once_and_is_not_stored(client, student):
    link = issue_sign_in_link(student)
    assert link.split("/")[2] not in str(SignInLink.objects.values())
    assert client.get(link).url == "/"
    assert get_user(client) == student

    other = Client()
    assert "no longer works" in other.get(link).text
    assert not get_user(other).is_authenticated


def test_checking_a_link_with_head_does_not_spend_it(client, student):
    link = issue_sign_in_link(student)
    client.head(link)
    assert client.get(link).status_code == 302


@pytest.mark.parametrize(
    "spoil",
    [
        lambda user: SignInLink.objects.update(expires_at=timezone.now()),
        lambda user: User.objects.update(is_active=False),
        issue_sign_in_link,
    ],
    ids=["expired", "switched off", "replaced"],
)
def test_a_spoilt_link_lets_nobody_in(client, student, spoil):
    link = issue_sign_in_link(student)
    spoil(student)
    assert client.get(link).status_code == 404


def test_signing_in_returns_to_the_page_asked_for_but_never_to_another_site(client, student):
    assert client.get("/account").url == "/sign-in?next=/account"
    assert sign_in(client, next="/account").url == "/account"
    assert sign_in(Client(), next="https://elsewhere.invalid/").url == "/"


def test_five_wrong_passwords_hold_that_account_at_that_address_only(client, student):
    User.objects.create_user("classmate", password=PASSWORD)
    statuses = [sign_in(client, password="wrong").status_code for _ in range(5)]
    assert statuses == [200, 200, 200, 200, 429]
    refused = sign_in(client)
    assert refused.status_code == 429
    assert "10 minutes" in refused.text

    assert sign_in(Client(), "classmate").status_code == 302
    assert sign_in(Client(REMOTE_ADDR="127.0.0.2")).status_code == 302


def test_the_throttle_lifts_by_itself(client, student):
    for _ in range(5):
        sign_in(client, password="wrong")
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert sign_in(client).status_code == 302


def test_a_link_gets_a_locked_out_person_to_a_new_password(client, student):
    for _ in range(5):
        sign_in(client, password="wrong")
    link = issue_reset_link(student)
    assert Client().get(link).status_code == 200  # as a chat's preview does
    assert client.post(link).url == "/account"
    assert client.post("/account/password", NEW).status_code == 302
    assert sign_in(Client(), password=NEW["new_password1"]).status_code == 302
    assert "old_password" in client.get("/account").text


def test_the_old_password_is_needed_again_a_while_after_a_link(client, student):
    client.post(issue_reset_link(student))
    session = client.session
    session[RESET_UNTIL] -= 16 * 60
    session.save()
    assert "old_password" in client.post("/account/password", NEW).context["password_form"].errors


def test_changing_the_password_signs_out_other_browsers(student, client_of):
    here, there = client_of(student), client_of(student)
    assert here.post("/account/password", NEW | {"old_password": "wrong"}).status_code == 200
    assert here.post("/account/password", NEW | {"old_password": PASSWORD}).status_code == 302
    assert here.get("/account").status_code == 200
    assert there.get("/account").status_code == 302


def test_a_browser_in_daily_use_stays_signed_in(viewer, client_of):
    wall = client_of(viewer)
    session = wall.session
    session["last_seen"] = "yesterday"
    session.save()
    Session.objects.update(expire_date=timezone.now() + timedelta(hours=1))
    assert wall.get("/account").cookies["sessionid"]["max-age"] > 7 * 86400
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=7)
    assert "sessionid" not in wall.get("/account").cookies


def test_a_name_that_is_taken_in_any_case_is_refused(owner, teammate, client_of):
    page = client_of(owner).post("/account/username", {"username": "TeamMate"})
    assert "already" in page.text
    assert page.context["user"].username == "owner"
    client_of(owner).post("/account/username", {"username": "renamed"})
    assert User.objects.get(pk=owner.pk).username == "renamed"


def test_signing_out_ends_the_session(owner, client_of):
    client = client_of(owner)
    assert client.post("/sign-out").url == "/sign-in"
    assert client.get("/account").status_code == 302
