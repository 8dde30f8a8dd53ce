"""What `check --format` can print besides text. A new format is a module beside this one, and a line here."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from grader.results import Results

Format = Callable[[Results], str]


def _lazy(module: str, function: str) -> Format:
    """The function gives a string, or the pieces of one."""
    return lambda results: "".join(getattr(import_module(f"grader.reports.{module}"), function)(results))


FORMATS: dict[str, Format] = {
    "json": _lazy("results_json", "results_json"),
    "junit": _lazy("junit", "junit_xml"),
    "gradescope": _lazy("gradescope", "gradescope_json"),
    "vpl": _lazy("vpl", "vpl_text"),
}
