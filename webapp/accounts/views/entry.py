"""The ways into the lab: a password, a one-time link and an invitation."""

import time

from axes.utils import reset as reset_throttle
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from webapp.accounts.credentials import redeem_sign_in_link
from webapp.accounts.forms import JoinForm, SignInForm
from webapp.accounts.models import Invitation

BACKEND = "django.contrib.auth.backends.ModelBackend"
# For this long after a one-time link, a person may set a password without knowing the old one.
RESET_SECONDS = 15 * 60
RESET_UNTIL = "reset_until"

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html", form_class=SignInForm, redirect_authenticated_user=True
)


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def sign_in_link(request: HttpRequest, key: str) -> HttpResponse:
    if "reset" in request.GET and request.method == "GET":
        # This kind travels by mail or chat, whose previews would spend it by fetching it.
        return render(request, "accounts/reset.html")
    if user := redeem_sign_in_link(key):
        login(request, user, BACKEND)
        reset_throttle(username=user.username)
        request.session[RESET_UNTIL] = time.time() + RESET_SECONDS
    elif "reset" in request.GET or not request.user.is_authenticated:
        return render(request, "accounts/spent_link.html", {"link": "sign-in"}, status=404)
    return redirect("account" if "reset" in request.GET else "home")


@login_not_required
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, key: str) -> HttpResponse:
    invitation = Invitation.objects.open().select_related("created_by").filter(key=key).first()
    if invitation is None:
        return _spent_invitation(request)
    form = JoinForm(request.POST or None)
    if form.is_valid():
        try:
            user = form.join(invitation)
        except IntegrityError:
            form.add_error("username", "Somebody has just taken that username.")
        else:
            if user is None:
                return _spent_invitation(request)
            login(request, user, BACKEND)
            return redirect("home")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def _spent_invitation(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/spent_link.html", {"link": "invitation"}, status=404)
