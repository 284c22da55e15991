"""A small lab with one of everything, and a well-formed request for any route in it."""

import json
from contextlib import contextmanager
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from webapp.accounts import sharing
from webapp.accounts.credentials import issue_token
from webapp.accounts.models import Invitation
from webapp.datasets.services import upload
from webapp.experiments import services

# In the name of all that the owner has, so that a leak shows in any page.
SECRET = "hush-hush"
TABLE = "\n".join(["a,b,y", *(f"{i % 7}.5,{i % 3}.5,{i % 7 + i / 50}" for i in range(30))]).encode()
SMALL = {"method": "neat", "settings": {"population_size": 12, "max_generations": 2}}

BODIES = {
    r"POST /api/(experiments|estimate)": {"task": "xor"},
    r"POST .*/seeds": {"count": 1},
    r"POST .*/extend": {"generations": 1},
    r"POST .*/predict": {"observations": []},
    r"POST /api/tokens": {"name": "another"},
    r"PATCH /api/account": {"username": "renamed"},
    r"POST /share/.*": {"action": "issue"},
}


class World:
    def __init__(self, owner, visibility):
        self.owner, self.visibility = owner, visibility
        self.dataset = self.add_table(owner)
        self.experiments = [
            services.reproduce(owner, "xor", seeds=2),
            self.add_experiment(owner, task="table", dataset=self.dataset),
        ]
        for experiment in self.experiments:
            services.annotate(experiment, name=SECRET, notes=SECRET, tags=[SECRET])
            sharing.set_visibility(experiment, visibility)
        for thing in (self.dataset, *self.experiments):
            sharing.issue_link(thing)
        self.invitation = self.add_invitation(owner)
        issue_token(owner, SECRET)
        self.token = owner.tokens.get(name=SECRET)

    def add_table(self, owner):
        return upload(owner, f"{SECRET}.csv", TABLE, visibility=self.visibility)

    def add_experiment(self, owner, task="xor", dataset=None, parent=None, **spec):
        spec = {"task": task, "name": SECRET, "runs": 2, **SMALL, **spec}
        return services.launch(
            owner, spec, dataset=dataset, visibility=self.visibility, parent=parent
        )

    def add_invitation(self, user):
        tomorrow = timezone.now() + timedelta(days=1)
        return Invitation.objects.create(created_by=user, expires_at=tomorrow)

    def addresses(self, route):
        """One for each experiment, since some pages exist only for a table or a reproduction."""
        if route.matches(r".*/compare(/feed)?"):
            return [f"{route.pattern}?" + "&".join(f"experiment={e.pk}" for e in self.experiments)]
        return list(dict.fromkeys(self._address(route, each) for each in self.experiments))

    def _address(self, route, experiment):
        subjects = {
            "experiment": experiment,
            "run": experiment.runs.first(),
            "dataset": self.dataset,
        }
        others = {"account": self.token, "administration": self.owner}
        subject = subjects.get(route.subject) or others.get(route.pattern.split("/")[1])
        values = {
            "token_id": self.token.pk,
            "person_id": self.owner.pk,
            "invitation_id": self.invitation.pk,
            "generation": 1,
            "after": 0,
            "last": 2,
            "action": "cancel",
            "kind": "experiment",
            "key": "unknown",
            "name": "xor",
            "file": "generations.csv",
        }
        if subject:
            values["pk"] = (self.invitation if "invitations" in route.pattern else subject).pk
        return route.pattern.format(**values)  # A KeyError asks for a value in this file.


def send(client, route, address):
    """The response, with all of its body in `.body`."""
    data = next((body for pattern, body in BODIES.items() if route.matches(pattern)), {})
    if route.method == "GET":
        response = client.get(address)
    elif route.matches(r"POST /api/datasets", r"POST .*/predict-table"):
        response = client.post(address, {"file": SimpleUploadedFile("new.csv", TABLE)})
    elif route.is_api:
        response = client.generic(route.method, address, json.dumps(data), "application/json")
    else:
        response = client.post(address, data)
    response.body = response.getvalue()
    return response


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
