"""Where one student's files are. Names are relative, with forward slashes."""

from __future__ import annotations

import os
import stat
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grader.intake.names import is_junk

MOST_ENTRIES = 5000  # files and folders looked at for one student
ENVIRONMENT_NAMES = {"site-packages", "dist-packages", "node_modules", "venv", "virtualenv"}
ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate", "Scripts/activate.bat")


@dataclass(frozen=True)
class Listing:
    names: tuple[str, ...]
    links: tuple[str, ...] = ()  # symbolic links, which are never followed
    complete: bool = True


class Files(Protocol):
    """All that opening a handin needs, so that the files may be kept in something other than a folder."""

    def listing(self) -> Listing:
        """The files among which the entry is chosen."""

    def has(self, name: str) -> bool:
        """Whether this is one of the student's files."""

    def withholds(self, name: str) -> bool:
        """Whether such a file exists but may not be used: a link, or someone else's."""

    def read(self, name: str, most: int) -> bytes:
        """The first `most` bytes."""

    def path(self, name: str) -> str:
        """The file as the user would name it."""


def is_environment(folder: Path) -> bool:
    """Installed libraries, rather than anyone's work."""
    if folder.name in ENVIRONMENT_NAMES:
        return True
    return any(os.path.lexists(folder / sign) for sign in ENVIRONMENT_SIGNS)


@dataclass(frozen=True)
class _OnDisk:
    root: Path

    def read(self, name: str, most: int) -> bytes:
        with open(self.root / name, "rb") as file:
            return file.read(most)

    def path(self, name: str) -> str:
        return str(self.root / name)

    def has(self, name: str) -> bool:
        return stat.S_ISREG(self._mode(name))

    def withholds(self, name: str) -> bool:
        return stat.S_ISLNK(self._mode(name))

    def _mode(self, name: str) -> int:
        """The mode of the file, or of the first link on the way to it; 0 if there is none below the root."""
        place, mode = self.root, 0
        for part in name.split("/"):
            # On Windows a backslash or a drive letter would lead out of the root.
            if not part or is_junk(part) or Path(part).name != part:
                return 0
            place /= part
            try:
                mode = place.lstat().st_mode
            except PermissionError:
                raise
            except (OSError, ValueError):  # any string in a program may be tried as a name
                return 0
            if stat.S_ISLNK(mode):
                break
        return mode


@dataclass(frozen=True)
class Folder(_OnDisk):
    """A folder that is all one student's, apart from `skip`, the resolved path of the grader's output."""

    skip: Path | None = None

    def listing(self) -> Listing:
        names: list[str] = []
        links: list[str] = []
        waiting, seen = deque([""]), 0
        while waiting:  # breadth first: if the limit is reached, the likeliest places were seen
            prefix = waiting.popleft()
            with os.scandir(self.root / prefix) as found:
                entries = sorted((e for e in found if not is_junk(e.name)), key=lambda e: e.name)
            for entry in entries:
                seen += 1
                if seen > MOST_ENTRIES:
                    return Listing(tuple(names), tuple(links), complete=False)
                if entry.is_symlink():
                    links.append(prefix + entry.name)
                elif entry.is_file():
                    names.append(prefix + entry.name)
                elif entry.is_dir() and self._is_work(Path(entry.path)):
                    waiting.append(f"{prefix}{entry.name}/")
        return Listing(tuple(names), tuple(links))

    def _is_work(self, folder: Path) -> bool:
        return not is_environment(folder) and (self.skip is None or folder.resolve() != self.skip)


@dataclass(frozen=True)
class NamedFile(_OnDisk):
    """A file that the user named. Its neighbours can be asked for by name, but are never listed."""

    name: str

    def listing(self) -> Listing:
        return Listing((self.name,))

    def has(self, name: str) -> bool:
        return name == self.name or super().has(name)


@dataclass(frozen=True)
class LooseFile(_OnDisk):
    """One student's file in a flat class folder, where the neighbours are other people's."""

    name: str

    def listing(self) -> Listing:
        return Listing((self.name,))

    def has(self, name: str) -> bool:
        return name == self.name

    def withholds(self, name: str) -> bool:
        return name != self.name and (super().has(name) or super().withholds(name))
