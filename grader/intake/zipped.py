"""A student's files inside the zip of the whole class."""

from __future__ import annotations

import errno
import io
import os
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from grader.intake.archives import MOST_UNPACKED_BYTES, BadArchiveError, Contents, read_zip
from grader.intake.files import ENVIRONMENT_NAMES, ENVIRONMENT_SIGNS, MOST_ENTRIES, Listing
from grader.intake.names import is_junk

MOST_DOWNLOAD_ENTRIES = 200_000


@dataclass(frozen=True)
class Download:
    """Where a class's zip is. Its directory is kept by each process, never by a handin."""

    file: Path
    within: tuple[str, ...] = ()  # the way down to it, if it was zipped again

    def contents(self) -> Contents:
        found = self.file.stat()
        # A forked worker opens the file for itself, or it would share its parent's read position.
        return _directory(self, (os.getpid(), found.st_ino, found.st_size, found.st_mtime_ns))

    def path(self, name: str = "") -> str:
        return str(self.file.joinpath(*self.within, name))


@lru_cache(maxsize=4)
def _directory(download: Download, _version: tuple[int, ...]) -> Contents:
    if not download.within:
        download.file.open("rb").close()  # a lack of permission must not pass for damage
        return read_zip(str(download.file), MOST_DOWNLOAD_ENTRIES)
    outer = Download(download.file, download.within[:-1]).contents()
    raw = outer.read(download.within[-1], MOST_UNPACKED_BYTES + 1)
    if len(raw) > MOST_UNPACKED_BYTES:
        raise BadArchiveError("archive-too-large", MOST_UNPACKED_BYTES)
    return read_zip(io.BytesIO(raw), MOST_DOWNLOAD_ENTRIES)


def is_environment_in(contents: Contents, folder: str) -> bool:
    if folder.rstrip("/").rpartition("/")[2] in ENVIRONMENT_NAMES:
        return True
    signs = (folder + sign for sign in ENVIRONMENT_SIGNS)
    return any(sign in contents.files or sign + "/" in contents.folders for sign in signs)


def list_folder(contents: Contents, top: str) -> Listing:
    names: list[str] = []
    links: list[str] = []
    waiting, seen = deque([""]), 0
    while waiting:
        prefix = waiting.popleft()
        inside = contents.inside(top + prefix)
        # A student may have made an environment of the very folder that they zipped.
        is_project = prefix.count("/") == 1 and any(name.endswith(".py") for name in inside)
        if prefix and not is_project and is_environment_in(contents, top + prefix):
            continue
        for name in (prefix + name for name in inside if not is_junk(name.rstrip("/"))):
            seen += 1
            if seen > MOST_ENTRIES:
                return Listing(tuple(names), tuple(links), complete=False)
            (waiting if name.endswith("/") else links if top + name in contents.links else names).append(name)
    return Listing(tuple(names), tuple(links))


def holds(contents: Contents, name: str, top: str = "") -> bool:
    return top + name in contents.files and not any(map(is_junk, name.split("/")))


@dataclass(frozen=True)
class Zipped:
    """A folder of the download or, with `only`, one file among other people's."""

    download: Download
    folder: str
    only: str | None = None

    def listing(self) -> Listing:
        return Listing((self.only,)) if self.only else list_folder(self._contents(), self.folder)

    def has(self, name: str) -> bool:
        return self.only in (None, name) and holds(self._contents(), name, self.folder)

    def withholds(self, name: str) -> bool:
        contents = self._contents()
        is_neighbour = self.only not in (None, name) and holds(contents, name, self.folder)
        return is_neighbour or self.folder + name in contents.links

    def read(self, name: str, most: int) -> bytes:
        try:
            return self._contents().read(self.folder + name, most)
        except BadArchiveError:
            raise self._damaged(name) from None

    def path(self, name: str) -> str:
        return self.download.path(self.folder + name)

    def _contents(self) -> Contents:
        try:
            return self.download.contents()
        except BadArchiveError:
            raise self._damaged("") from None

    def _damaged(self, name: str) -> OSError:
        """Not a refusal: damage to the download is no fault of the student's, and earns no zero."""
        advice = "the zip is damaged here or uses a rare compression method; download it again or unpack it"
        return OSError(errno.EIO, advice, self.path(name))
