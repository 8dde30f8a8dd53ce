"""Which files an assignment's code reads or asks about, so that a regrade notices when one changes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

_EVENTS = frozenset({"open", "sqlite3.connect", "os.listdir", "os.scandir"})
_MACHINERY = ("grader.runner", "grader.intake")  # these read students' files, and scratch folders
# These raise no audit event, so they are wrapped while anyone is watching.
_QUESTIONS = [
    *((Path, name) for name in ("exists", "is_file", "is_dir")),
    *((os.path, name) for name in ("exists", "lexists", "isfile", "isdir")),
]
_watching: list[FilesRead] = []


class FilesRead:
    """Gathers, in every `with` block, the files opened for reading and the folders listed.

    The paths are absolute, and include those that were looked for and missing.
    """

    def __init__(self) -> None:
        self.paths: set[Path] = set()
        self.asked_about: set[Path] = set()  # as with `Path.exists()`
        self._unwrapped: list[Any] = []
        self._made: set[Path] = set()  # what the code itself wrote is no input

    def __enter__(self) -> FilesRead:
        _add_hook()
        if not _watching:
            self._unwrapped = [getattr(owner, name) for owner, name in _QUESTIONS]
            for owner, name in _QUESTIONS:
                setattr(owner, name, _overheard(getattr(owner, name)))
        _watching.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _watching.remove(self)
        for (owner, name), function in zip(_QUESTIONS, self._unwrapped, strict=False):
            setattr(owner, name, function)
        self._unwrapped = []

    def notice(self, path: Path, flags: int) -> None:
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._made.add(path)
        elif not flags & os.O_WRONLY and path not in self._made:
            self.paths.add(path)


def _overheard(question: Callable[..., bool]) -> Callable[..., bool]:
    @wraps(question)
    def ask(path: Any, *args: Any, **options: Any) -> bool:
        if isinstance(path, (str, os.PathLike)) and not _module_behind(sys._getframe(1)).startswith(
            "grader."
        ):
            for files in _watching:
                files.asked_about.add(Path(os.fsdecode(path)).absolute())
        return question(path, *args, **options)

    return ask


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
