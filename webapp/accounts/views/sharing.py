"""Change who sees an experiment or a table, and open a read-only link."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from webapp.accounts import access, sharing
from webapp.accounts.models import Owned, Visibility


@require_POST
def share(request: HttpRequest, kind: str, pk: int) -> HttpResponse:
    thing = access.get_changeable(_model(kind), request.user, pk=pk)
    match request.POST.get("action"):
        case Visibility.LAB:
            sharing.set_visibility(thing, Visibility.LAB)
            messages.success(request, "Everyone in the lab can now see this.")
        case Visibility.PRIVATE:
            sharing.set_visibility(thing, Visibility.PRIVATE)
            also = " Its read-only link still works." if thing.share_key else ""
            messages.success(request, f"This is now private.{also}")
        case "issue":
            sharing.issue_link(thing)
            return redirect(reverse(kind, args=[pk], query={"sharing": "open"}))
        case "revoke":
            sharing.revoke_link(thing)
            messages.success(request, "The read-only link no longer works.")
        case _:
            raise BadRequest("Unknown action.")
    return redirect(kind, pk)


@login_not_required
@never_cache
def shared(request: HttpRequest, kind: str, key: str) -> HttpResponse:
    thing = _model(kind)._default_manager.filter(share_key=key).first()
    if thing is None:
        return render(request, "accounts/spent_link.html", {"link": "read-only"}, status=404)
    sharing.remember_link(request.session, key)
    return redirect(kind, thing.pk)


def _model(kind: str) -> type[Owned]:
    if model := sharing.shareable_models().get(kind):
        return model
    raise Http404
