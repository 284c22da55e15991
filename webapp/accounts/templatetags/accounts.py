from typing import Any

from django import template

from webapp.accounts import access
from webapp.accounts.links import is_local, public_url
from webapp.accounts.models import Owned

register = template.Library()


@register.inclusion_tag("accounts/_sharing.html", takes_context=True)
def sharing(context: template.RequestContext, thing: Owned) -> dict[str, Any]:
    """Who sees an experiment or a table, with the controls for whoever may change that."""
    request = context.request
    return {
        "request": request,
        "thing": thing,
        "can_change": access.can_change(request.user, thing),
    }


@register.inclusion_tag("accounts/_copy.html", takes_context=True)
def link_to_copy(context: template.RequestContext, path: str, label: str) -> dict[str, Any]:
    url = public_url(context["request"], path)
    return {"text": url, "label": label, "local": is_local(url)}
