"""What `check --format` can print besides text.

Each module here is a format, under its own name. Its `render(results)` gives a string, or the pieces of one.
Only the one that is asked for is imported.
"""

from __future__ import annotations

import pkgutil
from importlib import import_module

from grader.results import Results

FORMATS = sorted(found.name for found in pkgutil.iter_modules(__path__))


def render_as(form: str, results: Results) -> str:
    return "".join(import_module(f"{__name__}.{form}").render(results))
