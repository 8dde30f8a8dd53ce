"""The programming languages that can be graded. All that differs between them is behind `Language`."""

from __future__ import annotations

from pathlib import PurePosixPath

from grader.languages.c.language import C
from grader.languages.language import Language
from grader.languages.python.language import Python

PYTHON = Python()
LANGUAGES = {language.key: language for language in (PYTHON, C())}


def language_of(file: str) -> Language | None:
    """Returns that of an assignment which asks for this file."""
    suffix = PurePosixPath(file).suffix.lower()
    return next((language for language in LANGUAGES.values() if suffix in language.suffixes), None)
