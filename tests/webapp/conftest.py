"""People of each role, and clients that act as them."""

import json

import pytest
from django.test import Client

from webapp.accounts.credentials import issue_token
from webapp.accounts.models import Role, User


@pytest.fixture
def owner(db):
    return User.objects.create_user("owner")


@pytest.fixture
def teammate(db):
    return User.objects.create_user("teammate")


@pytest.fixture
def viewer(db):
    return User.objects.create_user("viewer", role=Role.VIEWER)


@pytest.fixture
def administrator(db):
    return User.objects.create_user("administrator", role=Role.ADMINISTRATOR)


@pytest.fixture
def client_of():
    """A function that gives a browser signed in as a user."""

    def signed_in(user):
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


class Api(Client):
    """`api("POST", "/experiments", body)` sends JSON with a user's token."""

    def __init__(self, user):
        super().__init__(headers={"Authorization": f"Bearer {issue_token(user, 'tests')}"})

    def __call__(self, method, path, body=None):
        data = "" if body is None else json.dumps(body)
        return self.generic(method, f"/api{path}", data, "application/json")


@pytest.fixture
def api_of():
    return Api
