"""Every refusal as `{"detail": ...}`, and bad input with its `problems` besides."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import (
    NON_FIELD_ERRORS,
    BadRequest,
    PermissionDenied,
    RequestDataTooBig,
    ValidationError,
)
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI
from ninja import errors as ninja_errors

from neatcore import Problem, SpecError
from neatcore.tables import TableError


def validated[F: BaseForm](form_class: type[F], changes: Mapping[str, Any], **arguments: Any) -> F:
    """A page's form, checked as if someone had made `changes` to it and sent it."""
    blank = form_class(**arguments)
    form = form_class(data={f.name: f.initial for f in blank} | dict(changes), **arguments)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form


def add_error_handlers(api: NinjaAPI) -> None:
    @api.exception_handler(ninja_errors.AuthenticationError)
    def no_token(request: HttpRequest, error: Exception) -> HttpResponse:
        detail = "Send a valid token as 'Authorization: Bearer TOKEN'. Create one at /account."
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})

    @api.exception_handler(PermissionDenied)
    def forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
        return JsonResponse({"detail": str(error)}, status=403)

    @api.exception_handler(Http404)
    def missing(request: HttpRequest, error: Exception) -> HttpResponse:
        return JsonResponse({"detail": str(error) or "Not found."}, status=404)

    @api.exception_handler(RequestDataTooBig)
    def too_large(request: HttpRequest, error: Exception) -> HttpResponse:
        detail = f"A JSON body may have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes at most."
        return JsonResponse({"detail": detail}, status=413)

    @api.exception_handler(SpecError)
    def bad_spec(request: HttpRequest, error: Any) -> HttpResponse:
        return _bad_input(error.problems)

    @api.exception_handler(TableError)
    @api.exception_handler(BadRequest)
    def bad_request(request: HttpRequest, error: Exception) -> HttpResponse:
        return _bad_input([Problem((), str(error))])

    @api.exception_handler(ValidationError)
    def refused(request: HttpRequest, error: Any) -> HttpResponse:
        return _bad_input(
            Problem(() if field == NON_FIELD_ERRORS else (field,), message)
            for field, errors in error.update_error_dict({}).items()
            for message in ValidationError(errors).messages
        )

    @api.exception_handler(ninja_errors.ValidationError)
    def bad_arguments(request: HttpRequest, error: Any) -> HttpResponse:
        # A place starts with "query", "path" or the like, and a body's with its parameter's name.
        return _bad_input(
            Problem(tuple(item["loc"][2 if item["loc"][0] == "body" else 1 :]), f"{item['msg']}.")
            for item in error.errors
        )


def _bad_input(found: Iterable[Problem]) -> HttpResponse:
    problems = list(found)
    body = {"detail": "\n".join(map(str, problems)), "problems": [p._asdict() for p in problems]}
    return JsonResponse(body, status=422)
