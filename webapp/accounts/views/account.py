"""A person's own page: name, password, API tokens and what they use."""

import time
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from webapp.accounts.credentials import issue_token
from webapp.accounts.forms import TokenForm, UsernameForm
from webapp.accounts.limits import usage
from webapp.accounts.links import public_url
from webapp.accounts.models import User
from webapp.accounts.views.entry import RESET_UNTIL


@never_cache
def account(request: HttpRequest, **shown: Any) -> HttpResponse:
    user = cast(User, request.user)
    context = {
        "username_form": UsernameForm(instance=user),
        "password_form": _password_form(request, None),
        "token_form": TokenForm(),
        "tokens": user.tokens.all(),
        "usage": usage(user),
        "example_url": public_url(request, "/api/experiments"),
    }
    return render(request, "accounts/account.html", context | shown)


@require_POST
def change_username(request: HttpRequest) -> HttpResponse:
    # A form writes even a refused name to its instance, so it gets a copy of the user.
    form = UsernameForm(request.POST, instance=get_object_or_404(User, pk=request.user.pk))
    if not form.is_valid():
        return account(request, username_form=form)
    messages.success(request, f"You now sign in as {form.save()}.")
    return redirect("account")


@require_POST
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    form = _password_form(request, request.POST)
    if not form.is_valid():
        return account(request, password_form=form)
    update_session_auth_hash(request, form.save())
    request.session.pop(RESET_UNTIL, None)
    messages.success(request, "Password saved. Your other browsers are signed out.")
    return redirect("account")


@require_POST
def create_token(request: HttpRequest) -> HttpResponse:
    form = TokenForm(request.POST)
    if not form.is_valid():
        return account(request, token_form=form)
    # No redirect, because that would mean storing the token until the next request.
    token = issue_token(cast(User, request.user), form.cleaned_data["name"])
    return account(request, new_token=token)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(cast(User, request.user).tokens, pk=pk)
    token.delete()
    messages.success(request, f"The token “{token}” no longer works.")
    return redirect("account")


def _password_form(request: HttpRequest, data: Any) -> SetPasswordForm:
    user = cast(User, request.user)
    came_by_link = request.session.get(RESET_UNTIL, 0) > time.time()
    if came_by_link or not user.has_usable_password():
        return SetPasswordForm(user, data)
    form = PasswordChangeForm(user, data)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    return form
