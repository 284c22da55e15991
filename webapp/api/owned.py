"""What experiments and tables have in common: an owner, a visibility and a read-only link."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status

from webapp.accounts import access, sharing
from webapp.accounts.links import public_url
from webapp.accounts.models import Owned, Visibility
from webapp.api.auth import Request
from webapp.api.schemas import Link


class OwnedThing(Schema):
    id: int
    name: str
    url: str = Field(description="Its page.")
    owner: str = Field(alias="owner.username")
    visibility: Visibility
    read_only_link: str | None = Field(description="Shown only to those who may change it.")
    created_at: datetime

    @staticmethod
    def resolve_url(thing: Any, context: dict[str, Any]) -> str:
        return public_url(context["request"], thing.get_absolute_url())

    @staticmethod
    def resolve_read_only_link(thing: Owned, context: dict[str, Any]) -> str | None:
        request = context["request"]
        shown = thing.share_key and access.can_change(request.auth, thing)
        return public_url(request, thing.share_path) if shown else None


def add_link_calls(router: Router, things: QuerySet[Any]) -> None:
    kind = things.model.__name__.lower()
    path = f"/{kind}s/{{int:pk}}/read-only-link"

    @router.post(path, response=Link, operation_id=f"share_{kind}", url_name=f"{kind}_link")
    def create_read_only_link(request: Request, pk: int) -> Link:
        """Anyone who opens the link can look and download, with no account."""
        thing = access.get_changeable(things, request.auth, pk=pk)
        sharing.issue_link(thing)
        return Link(url=public_url(request, thing.share_path))

    @router.delete(
        path, response={204: None}, operation_id=f"unshare_{kind}", url_name=f"{kind}_link"
    )
    def revoke_read_only_link(request: Request, pk: int) -> Status:
        sharing.revoke_link(access.get_changeable(things, request.auth, pk=pk))
        return Status(204, None)
