"""Who is calling. Only a token counts, never a cookie, so no other site can forge a call."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from webapp.accounts.credentials import holder_of_token
from webapp.accounts.models import User


class Request(HttpRequest):
    """A request whose token has been accepted."""

    auth: User


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return holder_of_token(token.strip())
