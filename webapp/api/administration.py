"""People, invitations and the lab's limits, for administrators."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status

from webapp.accounts import models
from webapp.accounts.access import require_administrator
from webapp.accounts.credentials import issue_reset_link
from webapp.accounts.disk import DiskUse, disk_use
from webapp.accounts.forms import InvitationForm, PersonForm, PolicyForm
from webapp.accounts.limits import Usage, usage, usage_of
from webapp.accounts.links import public_url
from webapp.accounts.models import LabPolicy, Role, User
from webapp.api.account import Person
from webapp.api.auth import BearerToken, Request
from webapp.api.errors import validated
from webapp.api.schemas import Input, Link, paged


class AdministratorToken(BearerToken):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = super().authenticate(request, token)
        return user and require_administrator(user)


router = Router(tags=["Administration"], auth=AdministratorToken())


class Limits(Input):
    max_unfinished_runs: int | None = None
    max_running_runs: int | None = None
    max_storage_mb: int | None = None


class PersonChange(Limits):
    role: Role = Role.MEMBER
    is_active: bool = True


class Policy(Limits):
    model_config = {"from_attributes": True}

    allowed_environments: list[str] = []


class Invite(Input):
    role: Role = Role.MEMBER
    places: int = 1
    """How many may join with the one link."""
    days: int = 7


class Invitation(Schema):
    id: int
    role: Role
    places: int
    used: int
    expires_at: datetime
    url: str

    @staticmethod
    def resolve_url(invitation: models.Invitation, context: dict[str, Any]) -> str:
        return public_url(context["request"], invitation.get_absolute_url())


@router.get("/people", response=list[Person])
@paged
def list_people(request: Request) -> Any:
    return usage_of(User.objects.order_by("pk"))


@router.patch("/people/{int:person_id}", response=Person)
def change_person(request: Request, person_id: int, body: PersonChange) -> Usage:
    """Only the fields that you send change. A null limit means the lab's."""
    user = get_object_or_404(User, pk=person_id)
    form = validated(PersonForm, body.given(), instance=user, administrator=request.auth)
    return usage(form.save())


@router.post("/people/{int:person_id}/sign-in-link", response=Link)
def create_sign_in_link(request: Request, person_id: int) -> Link:
    """A one-time link with which somebody who is locked out chooses a new password."""
    user = get_object_or_404(User, pk=person_id, is_active=True)
    return Link(url=public_url(request, issue_reset_link(user)))


@router.get("/invitations", response=list[Invitation])
@paged
def list_invitations(request: Request) -> Any:
    """Those with which somebody can still join."""
    return models.Invitation.objects.open()


@router.post("/invitations", response={201: Invitation})
def invite(request: Request, body: Invite) -> Status:
    return Status(201, validated(InvitationForm, body.given()).invite(request.auth))


@router.delete("/invitations/{int:invitation_id}", response={204: None})
def withdraw_invitation(request: Request, invitation_id: int) -> Status:
    get_object_or_404(models.Invitation, pk=invitation_id).delete()
    return Status(204, None)


@router.get("/policy", response=Policy)
def get_policy(request: Request) -> LabPolicy:
    """The limits of members who have none of their own, and the allowed environments."""
    return LabPolicy.current()


@router.patch("/policy", response=Policy)
def change_policy(request: Request, body: Policy) -> LabPolicy:
    """Only the fields that you send change. A null limit means none."""
    return validated(PolicyForm, body.given(), instance=LabPolicy.current()).save()


@router.get("/disk", response=DiskUse)
def get_disk_use(request: Request) -> DiskUse:
    return disk_use()
