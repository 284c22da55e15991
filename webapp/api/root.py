"""The API as a whole: its routers, its sign-in and its reference pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from ninja import NinjaAPI, Swagger

from neatcore.version import __version__
from webapp.api import (
    account,
    administration,
    champions,
    controls,
    datasets,
    downloads,
    experiments,
    lab,
    results,
    runs,
)
from webapp.api.auth import BearerToken
from webapp.api.errors import add_error_handlers

DESCRIPTION = """
Everything that the lab's pages do, for scripts and notebooks.

Create a token on [your account page](/account#tokens) and send it as
`Authorization: Bearer TOKEN`. To try the calls here, press **Authorize** and paste it.

A list comes as `{"items": [...], "count": N}`, 100 to a page. An error comes as
`{"detail": "..."}`; bad input (422) also lists each of its `problems`.
"""


def _signed_in(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The reference is read in a browser, and its schema also by programs with a token."""

    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated or BearerToken()(request):
            return view(request, **kwargs)
        return redirect_to_login(request.path)

    return guarded


api = NinjaAPI(
    title="NEAT Lab API",
    version=__version__,
    description=DESCRIPTION,
    urls_namespace="api",
    auth=BearerToken(),
    # Swagger UI would otherwise send the schema's address to an outside validator.
    docs=Swagger({"validatorUrl": None, "defaultModelsExpandDepth": 0}),
    docs_decorator=_signed_in,
)
add_error_handlers(api)
for module in (
    experiments,
    controls,
    runs,
    champions,
    results,
    datasets,
    downloads,
    lab,
    account,
    administration,
):
    api.add_router("", module.router)
