"""The caller's own account and tokens."""

from datetime import datetime
from typing import Any

from django.contrib.auth.forms import PasswordChangeForm
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status

from webapp.accounts.credentials import issue_token
from webapp.accounts.forms import TokenForm, UsernameForm
from webapp.accounts.limits import Usage, usage
from webapp.accounts.models import Role, digest_of
from webapp.api.auth import Request
from webapp.api.errors import validated
from webapp.api.schemas import Input, paged

router = Router(tags=["Your account"])


class Person(Schema):
    id: int = Field(alias="user.id")
    username: str = Field(alias="user.username")
    role: Role = Field(alias="user.role")
    is_active: bool = Field(alias="user.is_active")
    last_login: datetime | None = Field(alias="user.last_login")
    max_unfinished_runs: int | None = Field(alias="user.max_unfinished_runs")
    max_running_runs: int | None = Field(alias="user.max_running_runs")
    max_storage_mb: int | None = Field(alias="user.max_storage_mb")
    unfinished_runs: int
    stored_bytes: int
    run_limit: int | None = Field(description="In force: the person's own, or else the lab's.")
    byte_limit: int | None


class Token(Schema):
    id: int
    name: str
    created_at: datetime
    last_used_at: datetime | None


class NewToken(Token):
    token: str = Field(description="Shown only here.")


class Rename(Input):
    username: str


class PasswordChange(Input):
    old_password: str
    new_password: str


class TokenName(Input):
    name: str


@router.get("/account", response=Person)
def get_account(request: Request) -> Usage:
    """Who you are, what you use and what you may use."""
    return usage(request.auth)


@router.patch("/account", response=Person)
def change_username(request: Request, body: Rename) -> Usage:
    return usage(validated(UsernameForm, body.given(), instance=request.auth).save())


@router.put("/account/password", response={204: None})
def change_password(request: Request, body: PasswordChange) -> Status:
    """Your browsers are signed out; your tokens go on working."""
    twice = dict.fromkeys(["new_password1", "new_password2"], body.new_password)
    validated(PasswordChangeForm, body.given() | twice, user=request.auth).save()
    return Status(204, None)


@router.get("/tokens", response=list[Token])
@paged
def list_tokens(request: Request) -> Any:
    return request.auth.tokens.all()


@router.post("/tokens", response={201: NewToken})
def create_token(request: Request, body: TokenName) -> Status:
    key = issue_token(request.auth, validated(TokenForm, body.given()).cleaned_data["name"])
    return Status(201, request.auth.tokens.values().get(digest=digest_of(key)) | {"token": key})


@router.delete("/tokens/{int:token_id}", response={204: None})
def revoke_token(request: Request, token_id: int) -> Status:
    get_object_or_404(request.auth.tokens, pk=token_id).delete()
    return Status(204, None)
