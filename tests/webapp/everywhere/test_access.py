"""The access rule, tried at every address by every kind of person.

A new route gets the strictest rule that fits its address, unless one of the lists here names it.
"""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.webapp.everywhere.routes import all_routes
from tests.webapp.everywhere.world import SECRET, World, send, undone
from webapp.accounts import sharing
from webapp.accounts.credentials import issue_token

ALLOWED, SIGN_IN, FORBIDDEN, HIDDEN = "allowed", "sign in", "forbidden", "hidden"

OPEN_TO_ALL = (r"\w+ /(healthz|sign-in|sign-out)",)
OPENED_BY_A_KEY = (r".*\{key\}",)
FOR_ADMINISTRATORS = (r"\w+ /administration.*", r"\w+ /api/(people|invitations|policy|disk).*")
PERSONAL = (r"\w+ (/api)?/(account|tokens).*",)
# These need only the right to read, though they are not a GET.
READS = (r"POST .*/predict(-table)?",)
# These make something of one's own, perhaps from something that one may only read.
CREATES = (r"\w+ .*/(clone|fork)", r"\w+ /launch.*", r"POST /tables/\{pk\}")
FORMS_THAT_CHANGE = (r"GET .*/(add-seeds|extend)",)

SIGNED_IN = {"owner", "administrator", "teammate", "viewer"}


def expected(route, person, private):
    if route.matches(*OPEN_TO_ALL):
        return ALLOWED
    if route.matches(*OPENED_BY_A_KEY):
        # A spent sign-in link leads home if the browser is signed in anyway.
        return ALLOWED if "sign-in" in route.pattern and person in SIGNED_IN else HIDDEN
    if person not in SIGNED_IN:
        return _expected_of_outsider(route, person)
    if route.matches(*FOR_ADMINISTRATORS):
        return ALLOWED if person == "administrator" else FORBIDDEN
    if route.matches(*PERSONAL):
        return HIDDEN if "{" in route.pattern and person != "owner" else ALLOWED
    if person in ("owner", "administrator"):
        return ALLOWED
    if private and (route.subject or "/compare" in route.pattern):
        return HIDDEN
    if _reads(route):
        return ALLOWED
    creates = route.matches(*CREATES) or not route.subject
    return ALLOWED if creates and person == "teammate" else FORBIDDEN


def _expected_of_outsider(route, person):
    if person == "nobody" or route.is_api or route.method != "GET" or "{" not in route.pattern:
        return SIGN_IN
    if not route.subject:
        return FORBIDDEN
    if person == "stranger":
        return HIDDEN
    return ALLOWED if _reads(route) else FORBIDDEN


def _reads(route):
    looks = route.method == "GET" and not route.matches(*CREATES, *FORMS_THAT_CHANGE)
    return looks or route.matches(*READS)


def outcome(response):
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in?"):
        return SIGN_IN
    return {403: FORBIDDEN, 404: HIDDEN, 405: "no such method"}.get(response.status_code, ALLOWED)


@pytest.fixture
def visitors(owner, administrator, teammate, viewer, client_of):
    def with_token(user):
        client = client_of(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(user, 'walk')}"
        return client

    def for_world(world):
        """A guest holds links to the owner's things; a stranger, a link to something else."""
        people = {
            user.username: with_token(user) for user in (owner, administrator, teammate, viewer)
        }
        people |= {name: Client() for name in ("guest", "stranger", "nobody")}
        for thing in (world.dataset, *world.experiments):
            people["guest"].get(thing.share_path)
        elsewhere = world.add_experiment(teammate, name="elsewhere")
        sharing.issue_link(elsewhere)
        people["stranger"].get(elsewhere.share_path)
        return people

    return for_world


def visit(client, route, address):
    """The response and the writes that it made, which are then undone."""
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    with undone(), CaptureQueriesContext(connection) as queries:
        response = send(client, route, address)
    client.cookies.clear()
    client.cookies.load(cookies)
    writes = [q["sql"] for q in queries if re.match("INSERT|UPDATE|DELETE", q["sql"])]
    return response, [
        sql for sql in writes if not re.match(r'UPDATE "(django_session|accounts_token)"', sql)
    ]


@pytest.mark.parametrize("visibility", ["private", "lab"])
def test_every_address_gives_each_person_what_the_rule_says(visibility, owner, visitors, work_off):
    world, private = World(owner, visibility), visibility == "private"
    work_off()
    people = visitors(world)
    if not private:  # Visibility makes no difference to these.
        del people["administrator"], people["guest"]
    faults, walked = [], 0
    for route in all_routes():
        for address in world.addresses(route):
            first = visit(people["owner"], route, address)
            if outcome(first[0]) != HIDDEN:
                break
        if first[0].status_code == 405 and not route.is_api:
            continue
        walked += 1
        for person, client in people.items():
            response, writes = first if person == "owner" else visit(client, route, address)
            wanted, found = expected(route, person, private), outcome(response)
            may_know = person in ("owner", "administrator", "guest") or (
                person in SIGNED_IN and not private
            )
            may_share = person in ("owner", "administrator")
            keys = [thing.share_key.encode() for thing in (world.dataset, *world.experiments)]
            checks = {
                f"{found}, not {wanted}": found == wanted,
                "changed something": not writes or (found == ALLOWED and route.method != "GET"),
                "showed private work": may_know or SECRET.encode() not in response.body,
                "showed a link": may_share or not any(key in response.body for key in keys),
                "no security policy": "default-src 'self'" in response["Content-Security-Policy"],
            }
            faults += [f"{route} as {person}: {fault}" for fault, ok in checks.items() if not ok]
    assert not faults, "\n".join(faults)
    assert walked > 100
