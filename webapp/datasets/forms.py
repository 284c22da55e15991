"""Uploading a file, correcting how it is read, and launching from it."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from neatcore import tables
from webapp.datasets.models import Dataset

ACCEPTED = ".csv,.tsv,.txt,.tab,.data,.xlsx,.xlsm"
LAYOUT_OPTIONS = ("header", "first_line", "sheet", "encoding")  # these can rename the columns
USES = {"numbers": "Numbers", "categories": "Categories", "drop": "Drop"}
CHOICES = {
    "header": [("auto", "Detect"), ("yes", "First row has names"), ("no", "No header")],
    "decimal": [("auto", "Detect"), ("point", "Point: 3.75"), ("comma", "Comma: 3,75")],
}


class ReadingForm(forms.Form):
    """The engine's `FileOptions`, which it also judges."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, option in tables.FileOptions.model_fields.items():
            self.fields[name] = forms.CharField(
                label=option.title,
                help_text=option.description or "",
                required=False,
                widget=forms.Select(choices=CHOICES[name]) if name in CHOICES else None,
            )

    def refuse(self, field: str | None, error: ValueError | forms.ValidationError) -> None:
        self.add_error(field, error if isinstance(error, forms.ValidationError) else str(error))

    @property
    def reading_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in tables.FileOptions.model_fields]

    @property
    def reading(self) -> dict[str, Any]:
        values = {name: self.cleaned_data[name] for name in tables.FileOptions.model_fields}
        return {name: value for name, value in values.items() if value}


class FileForm(ReadingForm):
    file = forms.FileField(
        label="CSV, TSV or XLSX file",
        help_text="Choose one, or drop it on the box.",
        widget=forms.FileInput({"accept": ACCEPTED, "data-most-bytes": tables.MAX_BYTES}),
    )

    def clean_file(self) -> UploadedFile:
        try:
            tables.check_size(self.cleaned_data["file"].size)
        except tables.TableError as error:
            raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["file"]


class UploadForm(FileForm):
    shared = forms.BooleanField(label="Show it to the lab", required=False)


class TableForm(ReadingForm):
    """A wide table's columns come a page at a time; the others keep their present use."""

    target = forms.CharField(
        label="Column to predict",
        required=False,
        help_text="Every other column that is not left out becomes an input.",
    )
    folds = forms.TypedChoiceField(
        label="Testing",
        choices=[(5, "5 folds"), (10, "10 folds"), (0, "One held-out fifth")],
        coerce=int,
        initial=5,
        help_text="With folds, each part of the rows in turn is hidden from a run and scores it.",
    )
    runs = forms.IntegerField(
        label="Repeats",
        min_value=1,
        initial=1,
        help_text="Each repeat has another seed, and shows how stable the result is.",
    )
    launch_key = forms.CharField(widget=forms.HiddenInput, required=False, max_length=64)
    # The options that the page was drawn with, which a visitor's corrections never save.
    shown = forms.JSONField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, dataset: Dataset, columns: Sequence[dict[str, Any]], data: Any = None, **initial: Any
    ) -> None:
        self.columns = columns
        options, preview = dataset.options, dataset.preview
        initial |= options | {"target": preview["target"], "shown": options}
        super().__init__(data, initial=initial)
        names = [column["name"] for column in preview["columns"]]
        self.fields["target"].widget = forms.Select(choices=[(name, name) for name in names])
        for column in columns:
            name = column["name"]
            self.fields[f"use:{name}"] = forms.ChoiceField(
                choices=[("", "Automatic"), *USES.items()],
                required=False,
                initial=next((use for use in USES if name in options.get(use, ())), ""),
                widget=forms.Select({"aria-label": f"Use of {name}"}),
            )

    @property
    def column_rows(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(column, self[f"use:{column['name']}"]) for column in self.columns]

    @property
    def options(self) -> dict[str, Any]:
        before = tables.TableOptions.parse(self.cleaned_data["shown"] or {})
        after = tables.FileOptions.parse(self.reading)
        if any(getattr(before, name) != getattr(after, name) for name in LAYOUT_OPTIONS):
            return self.reading
        options = before.model_dump() | after.model_dump() | {"target": self.cleaned_data["target"]}
        sent = {key.removeprefix("use:") for key in self.data if key.startswith("use:")}
        for use in USES:
            options[use] = [name for name in options[use] if name not in sent]
            # From the raw data, since an unsaved change of header shows columns that we lack.
            options[use] += sorted(name for name in sent if self.data[f"use:{name}"] == use)
        return options
