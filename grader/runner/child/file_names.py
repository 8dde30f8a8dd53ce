"""Finds a file by the name that worked on Windows, in any capitals and with backslashes, or in Colab's /content."""

import builtins
import io
import ntpath
import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

# The functions of `os` on which `os.path`, `pathlib` and `shutil` are built, and how many names each takes.
_NAMES_TAKEN = {"rename": 2, "replace": 2}
_NAMES_TAKEN |= dict.fromkeys(("open", "stat", "lstat", "access", "remove", "unlink"), 1)
_NAMES_TAKEN |= dict.fromkeys(("listdir", "scandir", "mkdir", "rmdir", "chdir"), 1)
_COLAB_FOLDERS = ("content", "drive", "gdrive", "mydrive", "my drive")
_stat, _listdir = os.lstat, os.listdir


class FileNames:
    """A name that exists is never changed, and nor is one outside the run's folder."""

    def __init__(self, tell: Callable[[str, str, str], None]) -> None:
        """`tell` is given a note's code, the name that was asked for and the one that was used."""
        self.folder = ""  # the run's own, once it has begun
        self._tell = tell

    def install(self) -> None:
        for name, count in _NAMES_TAKEN.items():
            setattr(os, name, _Forgiving(getattr(os, name), count, self))
        for module in (builtins, io):
            vars(module)["open"] = _Forgiving(vars(module)["open"], 1, self)
        # These two take a name apart before they ask for it.
        for module, name in ((os, "makedirs"), (import_module("glob"), "iglob")):
            setattr(module, name, _with_slashes(getattr(module, name)))

    def find(self, name: str, note: str = "windows-file-name", is_folder: bool = False) -> str:
        """Returns the name under which that file is here or, if it is new, would be."""
        if not self.folder or _exists(name):
            return name
        path = name.replace("\\", "/")
        if f"{path}/".startswith("/content/"):
            return self._in_colab(path, is_folder)
        home = self.folder.replace("\\", "/") + "/"
        start = home if path.startswith(home) else ""
        path = path.removeprefix(start)
        if path.startswith("/") or ":" in path:
            return name
        found = _spelling(start, path.split("/"))
        if found is None:
            return name
        if found != name.replace(os.sep, "/"):
            self._tell(note, name[len(start) :], found[len(start) :])
        return found

    def _in_colab(self, path: str, is_folder: bool) -> str:
        """The folders of the student's own Drive are not here, so they are dropped from the front."""
        steps = [step for step in path.split("/") if step]
        while steps and steps[0].lower() in _COLAB_FOLDERS:
            del steps[0]
        tails = [os.path.join(self.folder, *steps[first:]) for first in range(len(steps))]
        found = [tail for tail in tails if _exists(tail)]
        if not is_folder:
            found += [tail for tail in tails if _exists(os.path.dirname(tail))]
        return found[0] if found else self.folder


class _Forgiving:
    """Not a function, which would become a method where a class holds it, as in Python 3.10's pathlib."""

    def __init__(self, original: Any, count: int, names: FileNames) -> None:
        self._original, self._count, self._names = original, count, names
        self.__name__ = original.__name__

    def __call__(self, *args: Any, **options: Any) -> Any:
        if options.get("dir_fd") is None:
            names = list(map(self._found, args[: self._count]))
            if len(names) == 2 and str(names[0]) == str(names[1]):  # only its capitals are to change
                names[1] = os.path.join(os.path.dirname(str(names[0])), ntpath.basename(args[1]))
            args = (*names, *args[self._count :])
            for keyword in options.keys() & {"file", "path", "src", "dst"}:
                options[keyword] = self._found(options[keyword])
        return self._original(*args, **options)

    def _found(self, given: object) -> object:
        name = os.fspath(given) if isinstance(given, os.PathLike) else given
        if not isinstance(name, str):
            return given
        found = self._names.find(name, is_folder=self.__name__ in ("chdir", "listdir", "scandir"))
        return given if found == name else found


def _with_slashes(original: Any) -> Any:
    def call(*args: Any, **options: Any) -> Any:
        if args and isinstance(args[0], str) and os.sep == "/":
            args = (args[0].replace("\\", "/"), *args[1:])
        return original(*args, **options)

    return call


def _spelling(folder: str, steps: list[str]) -> str | None:
    """Returns None if a folder on the way is missing. `folder` is empty or ends in a slash."""
    step, *rest = steps
    try:
        names = sorted(_listdir(folder or "."))
    except (OSError, ValueError):
        return None
    wanted = step.rstrip(". ").lower()  # Windows drops those from the end of a name
    alike = [name for name in names if name.lower() == wanted and name != step]
    if not rest:
        return folder + (alike[0] if alike and step not in names else step)
    found = [path for name in (step, *alike) if (path := _spelling(f"{folder}{name}/", rest))]
    return max(found, key=_exists, default=None)


def _exists(name: str) -> bool:
    try:
        _stat(name)
    except (OSError, ValueError):
        return False
    return True
