"""Require sign-in everywhere, so that a new page is closed unless it says otherwise."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from webapp.accounts.sharing import SESSION_KEY, holds_live_link


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[str, Any],
    ) -> HttpResponseBase | None:
        if request.resolver_match and request.resolver_match.namespace == "api":
            return None  # The API asks for a token instead.
        if not getattr(view_func, "login_required", True):
            return None
        person: Any = request.user
        person.share_keys = request.session.get(SESSION_KEY, ())
        if person.is_authenticated:
            _keep_alive(request)
            return None
        # A guest sees no list, only pages about one thing, and the access rule decides which.
        if view_kwargs and request.method in ("GET", "HEAD") and holds_live_link(person.share_keys):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)


def _keep_alive(request: HttpRequest) -> None:
    """Restart the session's clock once a day, so that a wall screen is never signed out."""
    today = timezone.now().date().isoformat()
    if request.session.get("last_seen") != today:
        request.session["last_seen"] = today
