"""Forms that carry on from what exists: more seeds, more generations, other settings."""

from collections.abc import Mapping

from django import forms

from webapp.experiments.forms.knobs import text_field
from webapp.experiments.forms.settings import SettingsForm
from webapp.experiments.models import Run

# These shape the first generation alone, which a fork has left behind.
PAST_GROUP = "Start"


class AddSeedsForm(forms.Form):
    count = forms.IntegerField(
        label="Seeds to add",
        min_value=1,
        initial=10,
        help_text="Every variant gets them, following on from the last seed.",
    )


class ExtendForm(forms.Form):
    generations = forms.IntegerField(
        label="More generations",
        min_value=1,
        initial=100,
        help_text="A solved run goes on for all of them.",
    )
    nonce = forms.CharField(widget=forms.HiddenInput, max_length=32)


class ForkForm(SettingsForm):
    name = text_field("Name", "Optional.")

    def __init__(self, run: Run, data: Mapping[str, str]) -> None:
        super().__init__(data)
        self.settings = {name: k for name, k in self.settings.items() if k.group != PAST_GROUP}
        self.add_knobs(self.settings.values(), run.variant.settings)
        self.places["name",] = "name"
