"""What people may say about accounts. The pages and the API validate with the same forms."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from webapp.accounts.models import LIMITS, Invitation, LabPolicy, Role, Token, User

ROLES_HELP = (
    "A viewer looks and downloads. A member also launches and uploads. "
    "An administrator also sees and changes everybody's work, and manages people."
)
USERNAME_HELP = "Shown beside your work. Letters, digits and @ . + - _ only."


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password do not match. Capitals count in both."
    }


class JoinForm(UserCreationForm):
    class Meta(UserCreationForm.Meta):
        model = User
        help_texts = {"username": USERNAME_HELP}

    def join(self, invitation: Invitation) -> User | None:
        """Make the account, unless somebody else has just taken the invitation's last place."""
        user = self.save(commit=False)  # Hashing is slow, so it stays outside the transaction.
        user.role = invitation.role
        with transaction.atomic():
            if not Invitation.objects.open().filter(pk=invitation.pk).update(used=F("used") + 1):
                return None
            user.save()
        return user


class UsernameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": USERNAME_HELP}


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        help_texts = {"name": "Where you will use it, such as “laptop notebook”."}


class InvitationForm(forms.ModelForm):
    places = forms.IntegerField(
        label="People",
        min_value=1,
        max_value=1000,
        initial=1,
        help_text="How many may join with the one link. For a class, its size.",
    )
    days = forms.IntegerField(
        min_value=1, max_value=365, initial=7, help_text="How long the link stays open."
    )

    class Meta:
        model = Invitation
        fields = ["role", "places"]
        help_texts = {"role": ROLES_HELP}

    def invite(self, administrator: User) -> Invitation:
        self.instance.created_by = administrator
        self.instance.expires_at = timezone.now() + timedelta(days=self.cleaned_data["days"])
        return self.save()


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["role", "is_active", *LIMITS]
        labels = {"is_active": "May sign in"}
        help_texts = {
            "role": ROLES_HELP,
            "is_active": "Switch off when somebody leaves. Their tokens stop; their work stays.",
        }

    def __init__(self, *args: Any, administrator: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.administrator = administrator

    def clean(self) -> None:
        super().clean()
        role, active = self.cleaned_data.get("role"), self.cleaned_data.get("is_active")
        if self.instance == self.administrator and not (role == Role.ADMINISTRATOR and active):
            raise forms.ValidationError(
                "Only another administrator can take away your role or your sign-in, "
                "so that the lab always has one."
            )

    def save(self, commit: bool = True) -> User:
        user = super().save(commit)
        if {"role", "is_active"} & set(self.changed_data):
            # Or a former administrator could come back through a link that they had made.
            user.invitation_set.all().delete()
        return user


class WordsField(forms.CharField):
    """A list of words, typed with spaces, commas or new lines between them."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(self.prepare_value(value))
        return sorted(set(text.replace(",", " ").split()))


class PolicyForm(forms.ModelForm):
    allowed_environments = WordsField(
        label="Gymnasium environments",
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="The ids that people may launch, one to a line.",
    )

    class Meta:
        model = LabPolicy
        fields = [*LIMITS, "allowed_environments"]

    def clean_allowed_environments(self) -> list[str]:
        names = self.cleaned_data["allowed_environments"]
        # Gymnasium imports whatever stands before a colon.
        if refused := [name for name in names if ":" in name]:
            raise forms.ValidationError(
                f"Give an id with no colon, such as CartPole-v1, not {refused[0]!r}."
            )
        return names
