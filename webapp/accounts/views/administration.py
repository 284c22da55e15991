"""The administrators' pages: people, invitations, limits and disk use."""

from typing import Any

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts.access import require_administrator
from webapp.accounts.credentials import issue_reset_link
from webapp.accounts.disk import disk_use
from webapp.accounts.forms import InvitationForm, PersonForm, PolicyForm
from webapp.accounts.limits import usage, usage_of
from webapp.accounts.models import Invitation, LabPolicy, User


@never_cache
def administration(request: HttpRequest, **shown: Any) -> HttpResponse:
    require_administrator(request.user)
    context = {
        "usages": usage_of(User.objects.order_by("-is_active", Lower("username"))),
        "invitations": Invitation.objects.open(),
        "invitation_form": InvitationForm(),
        "policy_form": PolicyForm(instance=LabPolicy.current()),
        "disk": disk_use(),
    }
    return render(request, "accounts/administration.html", context | shown)


@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    administrator = require_administrator(request.user)
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return administration(request, invitation_form=form)
    form.invite(administrator)
    messages.success(request, "The invitation is ready. Copy its link and send it.")
    return redirect("administration")


@require_POST
def revoke_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    require_administrator(request.user)
    get_object_or_404(Invitation, pk=pk).delete()
    messages.success(request, "Nobody else can join with that link.")
    return redirect("administration")


@require_POST
def change_policy(request: HttpRequest) -> HttpResponse:
    require_administrator(request.user)
    form = PolicyForm(request.POST, instance=LabPolicy.current())
    if not form.is_valid():
        return administration(request, policy_form=form)
    form.save()
    messages.success(request, "The lab's limits are saved.")
    return redirect("administration")


@never_cache
def person(request: HttpRequest, pk: int) -> HttpResponse:
    administrator = require_administrator(request.user)
    user = get_object_or_404(User, pk=pk)
    form = PersonForm(request.POST or None, instance=user, administrator=administrator)
    if form.is_valid():
        messages.success(request, f"Saved the account of {form.save()}.")
        return redirect("administration")
    return render(request, "accounts/person.html", {"form": form, "usage": usage(user)})


@never_cache
@require_POST
def reset_link(request: HttpRequest, pk: int) -> HttpResponse:
    administrator = require_administrator(request.user)
    user = get_object_or_404(User, pk=pk, is_active=True)
    context = {
        "form": PersonForm(instance=user, administrator=administrator),
        "usage": usage(user),
        "reset_path": issue_reset_link(user),
    }
    return render(request, "accounts/person.html", context)
