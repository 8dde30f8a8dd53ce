"""The files that `grade` writes for the whole class.

Each module here has `files(sheet, page_of)`, which maps the names of its files to functions of the results.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from importlib import import_module

from grader.results import Grade, Results, Sheet

Render = Callable[[Results], str | bytes | Iterable[str]]
PageOf = Callable[[Grade], bytes]


def class_files(sheet: Sheet | None, page_of: PageOf) -> dict[str, Render]:
    files: dict[str, Render] = {}
    for found in pkgutil.iter_modules(__path__):
        files |= import_module(f"{__name__}.{found.name}").files(sheet, page_of)
    return files
