"""What the bodies and lists of every call have in common."""

from typing import Annotated, Any

from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase, paginate
from pydantic import BaseModel, ConfigDict

# PostgreSQL cannot store or compare the NUL character.
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]

# How the reference describes a call that answers with a file.
FILE: dict[str, Any] = {"responses": {200: {"content": {"application/octet-stream": {}}}}}


class Input(BaseModel):
    """A request's body. A misspelt name is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class Pages(PaginationBase):
    class Input(Schema):
        page: int = Field(1, ge=1, le=10**9)
        limit: int = Field(100, ge=1, le=1000, description="Items on a page.")
        offset: int = Field(0, ge=0, le=10**12, description="Items to skip before page 1.")

    def paginate_queryset(
        self, queryset: Any, pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        start = pagination.offset + (pagination.page - 1) * pagination.limit
        items = queryset[start : start + pagination.limit]
        return {"items": items, "count": self._items_count(queryset)}


paged = paginate(Pages)


class Link(Schema):
    url: str
