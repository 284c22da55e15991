"""Accounts, the secrets that stand for them, and the base of everything that has an owner."""

import hashlib
import secrets
from collections.abc import Sequence

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone


def new_key() -> str:
    return secrets.token_urlsafe(32)


def digest_of(key: str) -> str:
    # Keys hold 256 random bits, so a slow password hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    MEMBER = "member"
    VIEWER = "viewer"


LIMITS = ("max_unfinished_runs", "max_running_runs", "max_storage_mb")


class Limits(models.Model):
    """What one person may use. An empty limit does not apply."""

    max_unfinished_runs = models.PositiveIntegerField(
        "unfinished runs",
        null=True,
        blank=True,
        help_text="The most runs that a person may have queued, running or paused at once.",
    )
    max_running_runs = models.PositiveIntegerField(
        "workers at once",
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="The queue is fair without this; set it to keep some workers idle for others.",
    )
    max_storage_mb = models.PositiveIntegerField(
        "storage (MB)",
        null=True,
        blank=True,
        help_text="A person who stores this much can launch and upload no more.",
    )

    class Meta:
        abstract = True


def default_environments() -> list[str]:
    return [
        "Acrobot-v1",
        "CartPole-v1",
        "LunarLander-v3",
        "MountainCar-v0",
        "MountainCarContinuous-v0",
        "Pendulum-v1",
    ]


class LabPolicy(Limits):
    """The one row of what administrators decide. Its limits hold where a member has none."""

    allowed_environments = models.JSONField(default=default_environments, blank=True)

    def __str__(self) -> str:
        return "The lab's policy"

    @classmethod
    def current(cls) -> LabPolicy:
        return cls.objects.first() or cls(pk=1, max_unfinished_runs=20_000, max_storage_mb=5_120)


class User(AbstractUser, Limits):
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)

    # The read-only links that this browser has opened, set for each request by the middleware.
    share_keys: Sequence[str] = ()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message="Somebody already has that username.",
            )
        ]

    def __str__(self) -> str:
        return self.username

    @property
    def is_administrator(self) -> bool:
        return self.role == Role.ADMINISTRATOR

    @property
    def can_create(self) -> bool:
        return self.role != Role.VIEWER


class Visibility(models.TextChoices):
    LAB = "lab", "Everyone in the lab"
    PRIVATE = "private", "Private"


class Owned(models.Model):
    """An experiment or a table: the fields that `webapp.accounts.access` decides by."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="%(class)ss")
    visibility = models.CharField(max_length=8, choices=Visibility, default=Visibility.LAB)
    # The secret of the read-only link; empty while there is none.
    share_key = models.CharField(max_length=64, blank=True, db_index=True, editable=False)

    class Meta:
        abstract = True

    @property
    def kind(self) -> str:
        """The model's name in URLs, which is also the URL name of its page."""
        return type(self).__name__.lower()

    @property
    def share_path(self) -> str:
        return reverse("shared", args=[self.kind, self.share_key]) if self.share_key else ""


class Credential(models.Model):
    """A secret that stands for a person. Only its digest is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="%(class)ss")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Token(Credential):
    name = models.CharField(max_length=80)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class SignInLink(Credential):
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> InvitationQuerySet:
        return self.filter(Q(used__lt=F("places")), expires_at__gt=timezone.now())


class Invitation(models.Model):
    """A link with which up to `places` people make their own accounts."""

    key = models.CharField(max_length=64, unique=True, default=new_key, editable=False)
    role = models.CharField(max_length=16, choices=Role, default=Role.MEMBER)
    places = models.PositiveIntegerField(default=1)
    used = models.PositiveIntegerField(default=0)
    created_by = models.ForeignKey(User, models.CASCADE)
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Invitation for {self.places} as {self.role}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.key])
