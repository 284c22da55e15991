"""The corrections that a user can make to how a table is read and used."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, field_validator

from neatcore.problems import SpecError, explain
from neatcore.settings import OptionalInt
from neatcore.tasks.base import TaskOptions


def _as_text(value: Any) -> Any:
    """A column may be called 2024, which a command line or a TOML file delivers as a number."""
    return str(value) if isinstance(value, int | float) else value


def _as_names(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return [name.strip() for name in str(value).split(",") if name.strip()]
    return value


Text = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[list[Text], BeforeValidator(_as_names)]


class FileOptions(TaskOptions):
    """How to get from a file to cells and numbers."""

    header: Literal["auto", "yes", "no"] = Field(
        "auto", title="Header", description="Whether the first row names the columns."
    )
    first_line: OptionalInt = Field(
        None,
        ge=1,
        title="First line",
        description="The line on which the table starts. By default, titles are skipped.",
    )
    sheet: Text = Field(
        "", title="Sheet", description="The sheet of a workbook. By default, the largest."
    )
    decimal: Literal["auto", "point", "comma"] = Field(
        "auto",
        title="Decimal mark",
        description="Settles numbers such as 3.750, which could be 3¾ or 3750.",
    )
    encoding: str = Field(
        "",
        title="Encoding",
        description="Such as cp1251 or shift_jis. UTF-8, UTF-16 and Windows-1252 need no option.",
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Raises a `SpecError` that lists all that is wrong."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise SpecError(explain(error, cls)) from None

    @field_validator("header", mode="before")
    @classmethod
    def _accepts_booleans(cls, value: Any) -> Any:
        return ("yes" if value else "no") if isinstance(value, bool) else value

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            "a".encode(name or "utf-8")
        except LookupError, UnicodeError:
            raise ValueError(f"There is no encoding called {name!r}") from None
        return name


class TableOptions(FileOptions):
    target: Text = Field(
        "",
        title="Target",
        description="The column to predict. By default, one with a name such as “class” or "
        "“target”, or else the last.",
    )
    drop: Names = Field([], title="Leave out", description="Columns that are not to be inputs.")
    numbers: Names = Field(
        [],
        title="Number columns",
        description="Columns to use as numbers, whatever they look like. Other cells in them "
        "count as missing. A number as target means regression.",
    )
    categories: Names = Field(
        [],
        title="Category columns",
        description="Columns to use as categories, whatever they look like. A category as target "
        "means classification.",
    )
    test_share: float = Field(
        0.2,
        ge=0,
        le=0.9,
        title="Test share",
        description="Rows held out for the final score when there are no folds.",
    )
    validation_share: float = Field(
        0.2,
        ge=0,
        le=0.5,
        title="Validation share",
        description="Of the remaining rows, those that pick the champion and train nothing.",
    )
    sha256: str = Field(
        "",
        pattern="^([0-9a-f]{64})?$",
        title="Data hash",
        description="If given, a file with any other SHA-256 is refused.",
    )
