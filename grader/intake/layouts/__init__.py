"""Whose work each entry of a folder or a download is.

A platform is a module here with `labels(entries, wanted)`. Given the names in a folder, it returns a label
for each one that it knows. A folder's name ends with a slash. The first platform to know any takes the folder,
so one whose pattern also fits others' names sets `TRIED_LAST`.
"""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module

from grader.intake.handin import Wanted
from grader.intake.layouts.label import Label


@cache
def platforms() -> list[Callable[[list[str], Wanted], dict[str, Label]]]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    modules.sort(key=lambda module: getattr(module, "TRIED_LAST", False))
    return [module.labels for module in modules if hasattr(module, "labels")]
