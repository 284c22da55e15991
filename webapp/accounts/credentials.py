"""Issue and redeem the secrets that stand for a person: sign-in links and API tokens."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from webapp.accounts.models import Role, SignInLink, Token, User, digest_of, new_key

SIGN_IN_LINK_LIFETIME = timedelta(days=1)
# Scripts poll, and a write for each request would compete with the workers for the database.
LAST_USE_PRECISION = timedelta(minutes=1)
# Lets people and secret scanners recognise a token that has leaked.
TOKEN_PREFIX = "neatlab_"


def first_administrator() -> User:
    """The longest-standing active administrator. A new lab gets `admin`, with no password."""
    administrators = User.objects.filter(role=Role.ADMINISTRATOR, is_active=True)
    if found := administrators.order_by("pk").first():
        return found
    defaults = {"role": Role.ADMINISTRATOR, "password": make_password(None)}
    return User.objects.get_or_create(username="admin", defaults=defaults)[0]


def issue_sign_in_link(user: User) -> str:
    """Return the path of a link that signs `user` in once. Their earlier links stop working."""
    key = new_key()
    with transaction.atomic():
        SignInLink.objects.filter(user=user).delete()
        SignInLink.objects.create(
            user=user, digest=digest_of(key), expires_at=timezone.now() + SIGN_IN_LINK_LIFETIME
        )
    return reverse("sign-in-link", args=[key])


def issue_reset_link(user: User) -> str:
    """A sign-in link that opens where its holder can choose a new password."""
    return issue_sign_in_link(user) + "?reset"


def redeem_sign_in_link(key: str) -> User | None:
    links = SignInLink.objects.filter(
        digest=digest_of(key), expires_at__gt=timezone.now(), user__is_active=True
    )
    link = links.select_related("user").first()
    # Of two requests that race, only one deletes the row.
    return link.user if link and link.delete()[0] else None


def issue_token(user: User, name: str) -> str:
    """Return a new API token. It cannot be shown again."""
    key = TOKEN_PREFIX + new_key()
    Token.objects.create(user=user, name=name, digest=digest_of(key))
    return key


def holder_of_token(key: str) -> User | None:
    tokens = Token.objects.filter(digest=digest_of(key), user__is_active=True)
    token = tokens.select_related("user").first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token.user
