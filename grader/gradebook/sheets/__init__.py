"""Reads the table that a teacher downloaded from their platform to put marks in.

A platform is a module here with `is_header(row)` and `read(table, column)`.
"""

from __future__ import annotations

import pkgutil
from importlib import import_module
from pathlib import Path

from grader.errors import InputError
from grader.gradebook.sheets.table import Table
from grader.gradebook.tables import read_rows
from grader.results import Sheet


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """A Moodle grading worksheet or a Canvas gradebook, where `column` names the assignment."""
    rows = read_rows(path)
    modules = (import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__))
    platforms = [module for module in modules if hasattr(module, "is_header")]
    for index, row in enumerate(rows):
        for platform in platforms:
            if platform.is_header(row):
                sheet: Sheet = platform.read(Table.below(path, rows, index), column)
                return sheet
    raise InputError(
        f"{path} has no header row of a Moodle grading worksheet (Identifier or Identificador) or of a "
        "Canvas gradebook (Student, ID): download it again, with the site in English or Brazilian Portuguese."
    )
