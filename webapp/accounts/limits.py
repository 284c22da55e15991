"""What each person uses of the lab, and whether they may use more."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db.models import BigIntegerField, Func, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from webapp.accounts.models import LabPolicy, User
from webapp.experiments.models.status import UNFINISHED

MEGABYTE = 2**20


@dataclass(frozen=True)
class Usage:
    user: User
    unfinished_runs: int
    stored_bytes: int
    run_limit: int | None
    byte_limit: int | None


def usage_of(users: QuerySet[User]) -> list[Usage]:
    """Each person's use beside the limits that hold for them, in two queries."""
    runs = apps.get_model("experiments", "Run").objects.filter(experiment__owner=OuterRef("pk"))
    # A retired table is kept for other people's experiments, and its owner cannot free it.
    tables = apps.get_model("datasets", "Dataset").objects.filter(
        owner=OuterRef("pk"), retired=False
    )
    counted = users.annotate(
        unfinished=_total("COUNT", "pk", runs.filter(status__in=UNFINISHED)),
        stored=_total("SUM", "stored_bytes", runs) + _total("SUM", "size", tables),
    )
    policy = LabPolicy.current()
    usages = []
    for user in counted:
        megabytes = _limit(user, policy, "max_storage_mb")
        usages.append(
            Usage(
                user=user,
                unfinished_runs=user.unfinished,
                stored_bytes=user.stored,
                run_limit=_limit(user, policy, "max_unfinished_runs"),
                byte_limit=None if megabytes is None else megabytes * MEGABYTE,
            )
        )
    return usages


def usage(user: User) -> Usage:
    return usage_of(User.objects.filter(pk=user.pk))[0]


def check_limits(user: User, *, new_runs: int = 0, new_bytes: int = 0) -> None:
    """Raise a `ValidationError` if that much more would take `user` past a limit.

    Call it in the transaction that adds them: it locks the person's row until that ends, so that
    two launches at once cannot both take the last of the room.
    """
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    used = usage(user)
    if new_runs and used.run_limit is not None and used.unfinished_runs + new_runs > used.run_limit:
        raise ValidationError(
            f"{user} may have {used.run_limit:,} unfinished runs at once, has "
            f"{used.unfinished_runs:,}, and this would add {new_runs:,}. Launch fewer, wait for "
            "some to end, or ask an administrator to raise the limit."
        )
    # What a run will store is unknown, but it is more than nothing.
    if used.byte_limit is not None and used.stored_bytes + max(new_bytes, 1) > used.byte_limit:
        raise ValidationError(
            f"{user} may store {used.byte_limit // MEGABYTE:,} MB and already stores "
            f"{used.stored_bytes / MEGABYTE:,.1f} MB, which leaves no room for this. Delete an "
            "experiment or a table, or ask an administrator to raise the limit."
        )


def running_caps(user_ids: Iterable[int]) -> dict[int, int]:
    """The most workers that each of these people may hold at once, for those who have a limit."""
    policy = LabPolicy.current()
    users = User.objects.filter(pk__in=user_ids)
    return {user.pk: cap for user in users if (cap := _limit(user, policy, "max_running_runs"))}


def _limit(user: User, policy: LabPolicy, name: str) -> int | None:
    own = getattr(user, name)
    return own if own is not None or user.is_administrator else getattr(policy, name)


def _total(function: str, field: str, rows: QuerySet) -> Coalesce:
    # A plain Func, unlike Sum and Count, adds no GROUP BY, so the subquery gives one row.
    total = Func(field, function=function, output_field=BigIntegerField())
    return Coalesce(
        Subquery(rows.order_by().values(total=total)), 0, output_field=BigIntegerField()
    )
