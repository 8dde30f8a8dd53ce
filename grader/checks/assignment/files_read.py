"""Which files an assignment's code reads, as Python's audit events tell it."""

from __future__ import annotations

import os
import sys
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

_EVENTS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_MACHINERY = ("grader.runner", "grader.intake")  # these read students' files, and scratch folders
_watching: list[FilesRead] = []


class FilesRead:
    """Gathers, in every `with` block, the files opened for reading and the folders listed.

    The paths are absolute, and include those that were looked for and missing.
    """

    def __init__(self) -> None:
        self.paths: set[Path] = set()
        self._made: set[Path] = set()  # what the code itself wrote is no input

    def __enter__(self) -> FilesRead:
        _add_hook()
        _watching.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _watching.remove(self)

    def notice(self, path: Path, flags: int) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._made.add(path)
        elif not flags & os.O_WRONLY and path not in self._made:
            self.paths.add(path)


@cache  # an audit hook cannot be removed, so there is only ever one
def _add_hook() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, args: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _watching or isinstance(args[0], int):
        return
    caller = sys._getframe().f_back
    by_import = caller is not None and caller.f_code.co_filename.startswith("<frozen importlib")
    if (by_import and event != "open") or _module_behind(caller).startswith(_MACHINERY):
        return
    path = Path(os.fsdecode(args[0] or ".")).absolute()
    if by_import and path.parent.name == "__pycache__" and path.suffix == ".pyc":
        path = Path(source_from_cache(str(path)))
    if event == "open" and os.path.isdir(path):  # as shutil.rmtree does
        return
    for files in _watching:
        files.notice(path, args[2] if event == "open" else os.O_RDONLY)


def _module_behind(frame: FrameType | None) -> str:
    """The nearest caller outside the standard library."""
    while frame:
        name = str(frame.f_globals.get("__name__"))
        if name.partition(".")[0] not in sys.stdlib_module_names:
            return name
        frame = frame.f_back
    return ""
