"""Changing a value in a file of settings, and leaving the rest as a person typed it."""

from __future__ import annotations

from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from grader.core.settings import not_toml
from grader.grading import own_file


def document_in(raw: bytes, file: Path) -> Any:
    try:
        return tomlkit.parse(own_file.text_of(raw))
    except TOMLKitError as error:
        raise not_toml(file, error) from None


def set_value(table: Any, key: str, value: object) -> None:
    """None takes the key out."""
    if value is None:
        table.pop(key, None)
    elif key not in table or table[key] != (float(value) if isinstance(value, Decimal) else value):
        table[key] = own_file.toml_value(value)
