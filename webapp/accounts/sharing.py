"""Who else sees an experiment or a table: its visibility and its read-only link."""

from collections.abc import Sequence

from django.apps import apps
from django.contrib.sessions.backends.base import SessionBase

from webapp.accounts.models import Owned, Visibility, new_key

SESSION_KEY = "share_keys"
LINKS_REMEMBERED = 50


def shareable_models() -> dict[str, type[Owned]]:
    """By `Owned.kind`."""
    return {m.__name__.lower(): m for m in apps.get_models() if issubclass(m, Owned)}


def set_visibility(thing: Owned, visibility: Visibility) -> None:
    thing.visibility = visibility
    thing.save(update_fields=["visibility"])


def issue_link(thing: Owned) -> None:
    """Give it a read-only link, unless it has one that people may already hold."""
    thing.share_key = thing.share_key or new_key()
    thing.save(update_fields=["share_key"])


def revoke_link(thing: Owned) -> None:
    thing.share_key = ""
    thing.save(update_fields=["share_key"])


def remember_link(session: SessionBase, key: str) -> None:
    """The session holds the key and no permission, so revoking a link takes effect at once."""
    others = [held for held in session.get(SESSION_KEY, ()) if held != key]
    session[SESSION_KEY] = [key, *others][:LINKS_REMEMBERED]


def holds_live_link(keys: Sequence[str]) -> bool:
    return any(
        model._default_manager.filter(share_key__in=keys).exists()
        for model in shareable_models().values()
    )
