"""Numbers as their reader writes them."""

from __future__ import annotations

from decimal import Decimal, InvalidOperation

from grader.core.texts import LANGUAGES, Catalogue, Text


def format_points(value: Decimal, language: str) -> str:
    """`9,7` in Portuguese and `9.7` in English, never rounded and with no trailing zeros."""
    digits = format(value, "f") if value else "0"
    if "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return digits.replace(".", ",") if language == "pt" else digits


def typed_number(text: str) -> Decimal | None:
    """With a decimal point or a decimal comma."""
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def number_text(value: Decimal | float | str) -> Text:
    return Text(*(format_points(Decimal(str(value)), language) for language in LANGUAGES))


def sentence(catalogue: Catalogue, key: str, language: str, /, **slots: object) -> str:
    """In one language, with any points among the slots written as its reader writes them."""
    values = {name: number_text(v) if isinstance(v, Decimal) else v for name, v in slots.items()}
    return catalogue(key, **values).get(language)


def line_name(line: int, cell: tuple[int, int] | None) -> Text:
    """What follows the word "line"."""
    if cell is None:
        return Text(str(line), str(line))
    return Text(f"{cell[1]} da célula de código {cell[0]}", f"{cell[1]} of code cell {cell[0]}")
