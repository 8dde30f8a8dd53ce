"""What the platforms' sheets have in common: a header, numbered rows, and numbers in two spellings."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from grader.core.errors import InputError, explain

_PLAIN = re.compile(r"[0-9]+(?:([.,])([0-9]+))?")
_GROUPED = re.compile(r"[0-9]{1,3}([.,])[0-9]{3}(?!\1)[.,][0-9]+")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?[eE][+-]?[0-9]{1,2}")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


@dataclass(frozen=True)
class Table:
    path: Path
    header_row: int
    header: list[str]
    body: list[tuple[int, list[str]]]  # each as wide as the header, with the number that a spreadsheet shows

    @classmethod
    def below(cls, path: Path, rows: list[list[str]], index: int) -> Table:
        """The table whose header is `rows[index]`, without blank rows and the margins around it."""
        named = [column for column, cell in enumerate(rows[index]) if cell.strip()]
        start, end = named[0], named[-1] + 1
        table = cls(path, index + 1, [tidy(cell) for cell in rows[index][start:end]], [])
        for number, row in enumerate(rows[index + 1 :], index + 2):
            if any(cell.strip() for cell in row[:start] + row[end:]):
                raise table.error(number, "outside")
            if any(cell.strip() for cell in row) and row != rows[index]:
                table.body.append((number, (row + [""] * end)[start:end]))
        return table

    def error(self, row: int, key: str, **slots: object) -> InputError:
        """Returns the error with the catalogue's sentence `sheet.KEY`, after the file and the row."""
        return InputError(explain(f"sheet.{key}", **slots)).at(explain("sheet.row", path=self.path, row=row))

    def number(self, row: int, cell: str, decimal_mark: str) -> Decimal | None:
        """None for anything else. A spreadsheet may have swapped the platform's `decimal_mark`."""
        text = cell.strip()
        if _SCIENTIFIC.fullmatch(text):
            return Decimal(format(Decimal(text.replace(",", ".")), "f"))
        if grouped := _GROUPED.fullmatch(text):
            return Decimal(text.replace(grouped[1], "").replace(",", "."))
        plain = _PLAIN.fullmatch(text)
        if plain and plain[1] not in (None, decimal_mark) and len(plain[2]) == 3:
            raise self.error(row, "thousands", cell=repr(text))
        return Decimal(text.replace(",", ".")) if plain else None

    def require_distinct(self, numbers: list[tuple[int, str]]) -> None:
        """Each student's number, with its row."""
        if not numbers:
            raise self.error(self.header_row, "nobody")
        first: dict[str, int] = {}
        for row, number in numbers:
            if first.setdefault(number, row) != row:
                raise self.error(row, "repeated", number=number, first=first[number])
