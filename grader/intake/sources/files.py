"""One student's files by relative name, with each archive seen as a folder: `ep1.zip/src/ep1.py`."""

from __future__ import annotations

import errno
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from grader.core.errors import explain
from grader.core.results import Note, SavedFile
from grader.intake.names import is_junk, note, readable
from grader.intake.sources import archives
from grader.intake.sources.archives import MOST_ARCHIVE_BYTES, BadArchiveError, is_archive
from grader.intake.sources.places import MOST_ENTRIES, InArchive, Listing, Place

MOST_DEPTH = 3  # archives within archives, not counting the download
MOST_ARCHIVES = 20


@dataclass(frozen=True)
class Part:
    """A file or a folder of one handin.

    The folder around a single file is "unlisted" if its other files may be asked for by name,
    and "withheld" if they are other people's.
    """

    place: Place | SavedFile
    shown: str = ""  # the student's name for a file or, for a folder, a prefix for the names in it
    other_name: str = ""  # what the file may have been called before the platform numbered it
    use: Literal["listed", "unlisted", "withheld"] = "listed"

    def find(self, name: str) -> Place | SavedFile | None:
        if isinstance(self.place, SavedFile) or self.place.kind != "folder":
            return self.place if name and name in (self.shown, self.other_name) else None
        rest = name.removeprefix(self.shown)
        if not name.startswith(self.shown) or any(map(is_junk, rest.split("/"))):
            return None
        found = self.place.below(rest)
        if found is None or found.kind not in ("file", "link"):
            return None
        # A classmate's file is treated as a link is: seen, and never opened.
        return replace(found, kind="link") if self.use == "withheld" else found

    def names_in(self, folder: str) -> list[str]:
        """Returns those of its files and folders that lie right in that folder, which is empty or ends in a slash."""
        if self.shown.startswith(folder) and self.shown != folder:
            return [self.shown.removeprefix(folder).partition("/")[0]]
        if isinstance(self.place, SavedFile) or self.use == "withheld" or not folder.startswith(self.shown):
            return []
        rest = folder.removeprefix(self.shown).removesuffix("/")
        with suppress(OSError):
            place = self.place.below(rest) if rest else self.place
            return [inner.name for inner in place.inside()] if place and place.kind == "folder" else []
        return []


class RefusedArchiveError(Exception):
    """Damage that shows only when a file is read. Its argument is the note that says so."""


def damaged_download(path: object) -> OSError:
    """Not a refusal: damage to the download is no fault of the student's, and earns no zero."""
    return OSError(errno.EILSEQ, explain("os.EILSEQ").en, str(path))


class Files:
    """Lives only while one handin is read, since it holds the archives in memory."""

    def __init__(self, parts: tuple[Part, ...], wanted: str) -> None:
        self.problems: list[Note] = []  # one for each archive that was not opened
        self.found: dict[str, Place | SavedFile] = {}  # each name that was looked up, and is there
        self._parts = parts
        self._wanted = wanted
        self._opened: dict[str, Place | None] = {}
        self._bytes_left = MOST_ARCHIVE_BYTES

    def listing(self) -> Listing:
        """The files among which the entry is chosen."""
        listing = Listing()
        for part in self._parts:
            if part.use == "listed":
                listing.add(part.place, part.shown)
        plain: list[str] = []
        for name in listing.names:  # grows as archives are opened
            if len(plain) == MOST_ENTRIES:
                listing.complete = False
                break
            if archives.is_closed_archive(name):
                self.problems.append(self._note(name, BadArchiveError("closed-archive")))
            elif not is_archive(name):
                plain.append(name)
            elif (top := self._open(name)) and not listing.add(top, name + "/"):
                self.problems.append(self._note(name, BadArchiveError("archive-empty")))
        listing.names = plain
        return listing

    def has(self, name: str) -> bool:
        return _is_file(self._locate(name)[1])

    def in_any_capitals(self, folder: str, steps: list[str]) -> str | None:
        """Returns the path from that folder as it is really spelled."""
        parts = [*self._parts, *(Part(top, f"{name}/") for name, top in self._opened.items() if top)]
        path = folder
        for step in steps:
            names = (name for part in parts for name in part.names_in(path))
            found = next((name for name in names if readable(name).lower() == readable(step).lower()), None)
            if found is None:
                return None
            path += f"{found}/"
        return path.removeprefix(folder).removesuffix("/")

    def withholds(self, name: str) -> bool:
        """Whether such a file exists but may not be used: a link, or someone else's."""
        _, place = self._locate(name)
        return place is not None and place.kind == "link"

    def read(self, name: str, most: int) -> bytes:
        try:
            return self.place(name).read(most)
        except BadArchiveError as problem:
            if archive := self._locate(name)[0]:
                raise RefusedArchiveError(self._note(archive, problem)) from None
            raise damaged_download(self.place(name).path) from None

    def place(self, name: str) -> Place | SavedFile:
        _, place = self._locate(name)
        if place is None or place.kind != "file":
            raise FileNotFoundError(errno.ENOENT, "No such file", name)
        return place

    def _locate(
        self, name: str, parts: tuple[Part, ...] = (), start: int = 0
    ) -> tuple[str, Place | SavedFile | None]:
        """The name of the innermost archive on the way to a file, and the file."""
        parts = parts or self._parts
        place = _find(parts, name[start:])
        if place and not start:
            self.found[name] = place
        for stop in range(start, len(name)):
            if place is not None or name[stop] != "/" or not is_archive(name[:stop]):
                continue
            if _is_file(_find(parts, name[start:stop])) and (top := self._open(name[:stop])):
                archive, inner = self._locate(name, (Part(top),), stop + 1)
                if inner:  # or else this step is a folder that has the same name
                    return archive, inner
        return name[:start].removesuffix("/"), place

    def _open(self, name: str) -> Place | None:
        if name not in self._opened:
            self._opened[name] = None
            try:
                self._opened[name] = InArchive(self._read_archive(name), self.place(name).path)
            except BadArchiveError as problem:
                if len(self._opened) <= MOST_ARCHIVES + 1:
                    self.problems.append(self._note(name, problem))
            except RefusedArchiveError as refused:
                self.problems.append(refused.args[0])
        return self._opened[name]

    def _read_archive(self, name: str) -> archives.ArchiveContents:
        if sum(name.startswith(outer + "/") for outer in self._opened) >= MOST_DEPTH:
            raise BadArchiveError("archive-too-deep", MOST_DEPTH)
        if len(self._opened) > MOST_ARCHIVES:
            raise BadArchiveError("too-many-archives", MOST_ARCHIVES)
        raw = self.read(name, self._bytes_left + 1)
        if len(raw) > self._bytes_left:
            raise BadArchiveError("archive-too-large", MOST_ARCHIVE_BYTES)
        self._bytes_left -= len(raw)
        contents = archives.read_students_archive(raw)
        if not raw.startswith(b"PK"):  # a tar is held inflated
            self._bytes_left = max(0, self._bytes_left - contents.size)
        return contents

    def _note(self, name: str, problem: BadArchiveError) -> Note:
        return note(problem.code, file=name, limit=problem.limit, entry=problem.entry, wanted=self._wanted)


def _find(parts: tuple[Part, ...], name: str) -> Place | SavedFile | None:
    """A file of that very name comes first, and a link only if there is no file."""
    link = None
    for part in sorted(parts, key=lambda part: part.shown != name):
        place = part.find(name)
        if _is_file(place):
            return place
        link = link or place
    return link


def _is_file(place: Place | SavedFile | None) -> bool:
    return place is not None and place.kind == "file"
