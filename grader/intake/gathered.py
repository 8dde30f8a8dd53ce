"""One student's entries of a platform's download, under the names that the student gave them."""

from __future__ import annotations

import errno
from dataclasses import dataclass

from grader.intake.files import Files, Listing


@dataclass(frozen=True)
class Part:
    files: Files
    shown: str  # a file's own name or, for a folder, a prefix for the names in it
    stored: str | None = None  # the platform's name for a file; None for a folder
    other_name: str = ""  # what the file may have been called before the platform numbered it

    def stored_name(self, name: str) -> str | None:
        if self.stored is not None:
            return self.stored if name and name in (self.shown, self.other_name) else None
        return name.removeprefix(self.shown) if name.startswith(self.shown) else None


@dataclass(frozen=True)
class Gathered:
    parts: tuple[Part, ...]

    def listing(self) -> Listing:
        names: list[str] = []
        links: list[str] = []
        complete = True
        for part in self.parts:
            if part.stored is not None:
                (names if part.files.has(part.stored) else links).append(part.shown)
                continue
            inner = part.files.listing()
            names += (part.shown + name for name in inner.names)
            links += (part.shown + link for link in inner.links)
            complete &= inner.complete
        return Listing(tuple(names), tuple(links), complete)

    def has(self, name: str) -> bool:
        return any(files.has(stored) for files, stored in self._places(name))

    def withholds(self, name: str) -> bool:
        return any(files.withholds(stored) for files, stored in self._places(name))

    def read(self, name: str, most: int) -> bytes:
        files, stored = self._place(name)
        return files.read(stored, most)

    def path(self, name: str) -> str:
        files, stored = self._place(name)
        return files.path(stored)

    def _places(self, name: str) -> list[tuple[Files, str]]:
        parts = sorted(self.parts, key=lambda part: part.shown != name)
        return [(part.files, stored) for part in parts if (stored := part.stored_name(name))]

    def _place(self, name: str) -> tuple[Files, str]:
        for files, stored in self._places(name):
            if files.has(stored):
                return files, stored
        raise FileNotFoundError(errno.ENOENT, "No such file", name)
