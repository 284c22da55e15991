"""The one access rule. Pages, chart data, downloads and the API get their objects through it.

- A person reads what they own, what is visible to the lab, and what they hold a read-only link to.
- A member changes what they own. A viewer changes and creates nothing.
- An administrator reads and changes everything.

A run, a champion and the like follow the experiment that they belong to. What a person may not
read answers 404, exactly as if it did not exist; what they may read but not change answers 403.
"""

from functools import cache
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db.models import ForeignKey, Model, Q, QuerySet
from django.http import Http404

from webapp.accounts.models import Owned, User, Visibility

Person = User | AnonymousUser


def readable[M: Model](source: type[M] | QuerySet[M], person: Person) -> QuerySet[M]:
    """Narrow a model or a queryset to the rows that `person` may read."""
    rows = source.all() if isinstance(source, QuerySet) else source._default_manager.all()
    if is_administrator(person):
        return rows
    owned = "".join(f"{name}__" for name in _path_to_owned(rows.model))
    allowed = Q(**{f"{owned}share_key__in": getattr(person, "share_keys", ())})
    if person.is_authenticated:
        allowed |= Q(**{f"{owned}owner": person}) | Q(**{f"{owned}visibility": Visibility.LAB})
    return rows.filter(allowed)


def get_readable[M: Model](source: type[M] | QuerySet[M], person: Person, **lookup: Any) -> M:
    rows = readable(source, person)
    try:
        return rows.get(**lookup)
    except ObjectDoesNotExist:
        kind = rows.model._meta.verbose_name
        raise Http404(f"That {kind} does not exist, or you may not see it.") from None


def get_changeable[M: Model](source: type[M] | QuerySet[M], person: Person, **lookup: Any) -> M:
    found = get_readable(source, person, **lookup)
    if not can_change(person, found):
        raise PermissionDenied("Only its owner or an administrator can change this.")
    return found


def can_change(person: Person, thing: Model) -> bool:
    owned: Any = thing
    for name in _path_to_owned(type(thing)):
        owned = getattr(owned, name)
    return is_administrator(person) or (can_create(person) and owned.owner_id == person.pk)


def can_create(person: Person) -> bool:
    return isinstance(person, User) and person.can_create


def is_administrator(person: Person) -> bool:
    return isinstance(person, User) and person.is_administrator


def require_creator(person: Person) -> User:
    """Return the person as a `User` if they may launch experiments and upload tables."""
    if not (isinstance(person, User) and person.can_create):
        raise PermissionDenied("Viewers can look but not launch or upload. Ask an administrator.")
    return person


def require_administrator(person: Person) -> User:
    if not (isinstance(person, User) and person.is_administrator):
        raise PermissionDenied("Only an administrator can do this.")
    return person


@cache
def _path_to_owned(model: type[Model]) -> tuple[str, ...]:
    """The shortest chain of required foreign keys from `model` to an `Owned` model."""
    paths: list[tuple[type[Model], tuple[str, ...]]] = [(model, ())]
    for reached, path in paths:
        if issubclass(reached, Owned):
            return path
        paths += [
            (field.related_model, (*path, field.name))
            for field in reached._meta.fields
            if isinstance(field, ForeignKey) and not field.null
        ]
    raise TypeError(f"{model.__name__} belongs to nothing that has an owner.")
