"""The `grader` command."""

from __future__ import annotations

import atexit
import gc
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from grader.cli.console import Commands
from grader.core.collector import collect_seldom
from grader.version import __version__

_NAMES = (
    "grade",
    "review",
    "login",
    "upload",
    "watch",
    "term",
    "check",
    "replay",
    "play",
    "new",
    "statement",
    "verify",
    "kit",
    "bundle",
    "doctor",
)


class _Modules(UserDict[str, Any]):
    """Each command is in the module of its name, which is imported only when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        collect_seldom()
        return getattr(import_module(self.data[name]), name)


@click.group(cls=Commands, commands=_Modules({name: f"grader.cli.{name}" for name in _NAMES}))
@click.version_option(__version__, prog_name="grader")
def main() -> None:
    """Grade students' programs in Python or C, and explain every mark.

    \b
    Example:
      grader grade submissions -o report
    """
    collect_seldom()
    atexit.register(gc.freeze)  # or Python searches everything for garbage as it exits
