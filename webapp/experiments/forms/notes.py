"""An experiment's name, tags and notes."""

from django import forms


class NotesForm(forms.Form):
    name = forms.CharField(max_length=200)
    tags = forms.CharField(required=False, help_text="Separate them with commas.")
    notes = forms.CharField(required=False, widget=forms.Textarea({"rows": 4}))
