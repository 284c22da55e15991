"""A model field for large, repetitive text."""

import zlib
from typing import Any

from django.db import models


class CompressedTextField(models.Field):
    """Text that is stored compressed."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    @staticmethod
    def compress(text: str) -> bytes:
        return zlib.compress(text.encode(), level=1)

    def get_prep_value(self, value: Any) -> Any:
        return self.compress(value) if isinstance(value, str) else value

    def from_db_value(self, value: bytes | None, *_: object) -> str | None:
        return None if value is None else zlib.decompress(value).decode()
