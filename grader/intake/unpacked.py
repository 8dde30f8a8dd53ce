"""A student's files with each archive seen as a folder: `ep1.zip/src/ep1.py`."""

from __future__ import annotations

from grader.intake import formats
from grader.intake.archives import (
    MOST_ARCHIVE_BYTES,
    BadArchiveError,
    Contents,
    is_archive,
    read_students_archive,
)
from grader.intake.files import MOST_ENTRIES, Files, Listing
from grader.intake.notes import note
from grader.intake.zipped import holds, list_folder
from grader.results import Note

MOST_DEPTH = 3  # archives within archives, not counting the download
MOST_ARCHIVES = 20


class RefusedArchiveError(Exception):
    """Damage that shows only when a file is read."""

    def __init__(self, refusal: Note) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class Unpacked:
    """Lives only while one handin is read, since it holds the archives in memory."""

    def __init__(self, files: Files, wanted: str) -> None:
        self.problems: list[Note] = []  # one for each archive that was not opened
        self._files = files
        self._wanted = wanted
        self._opened: dict[str, Contents | None] = {}
        self._bytes_left = MOST_ARCHIVE_BYTES

    def listing(self) -> Listing:
        top = self._files.listing()
        names: list[str] = []
        found, links, complete = list(top.names), list(top.links), top.complete
        for name in found:  # grows as archives are opened
            if len(names) == MOST_ENTRIES:
                return Listing(tuple(names), tuple(links), complete=False)
            if formats.by_name(name) == "closed-archive":
                self.problems.append(self._note(name, BadArchiveError("closed-archive")))
            elif not is_archive(name):
                names.append(name)
            elif contents := self._open(name):
                inner = list_folder(contents, "")
                found += (f"{name}/{member}" for member in inner.names)
                links += (f"{name}/{link}" for link in inner.links)
                complete &= inner.complete
                if not inner.names and not inner.links:
                    self.problems.append(self._note(name, BadArchiveError("archive-empty")))
        return Listing(tuple(names), tuple(links), complete)

    def has(self, name: str) -> bool:
        _, contents, member = self._locate(name)
        return holds(contents, member) if contents else self._files.has(name)

    def withholds(self, name: str) -> bool:
        _, contents, member = self._locate(name)
        return member in contents.links if contents else self._files.withholds(name)

    def read(self, name: str, most: int) -> bytes:
        archive, contents, member = self._locate(name)
        try:
            return contents.read(member, most) if contents else self._files.read(name, most)
        except BadArchiveError as problem:
            raise RefusedArchiveError(self._note(archive, problem)) from None

    def path(self, name: str) -> str:
        archive, contents, member = self._locate(name)
        return f"{self.path(archive)}/{member}" if contents else self._files.path(name)

    def _locate(self, name: str) -> tuple[str, Contents | None, str]:
        """The innermost archive on the way to a file, and the file's name in it."""
        archive, contents, start = "", None, 0
        for stop in (at for at, letter in enumerate(name) if letter == "/" and is_archive(name[:at])):
            is_file = holds(contents, name[start:stop]) if contents else self._files.has(name[:stop])
            if is_file and (inner := self._open(name[:stop])):
                archive, contents, start = name[:stop], inner, stop + 1
        return archive, contents, name[start:]

    def _open(self, name: str) -> Contents | None:
        if name not in self._opened:
            self._opened[name] = None
            try:
                self._opened[name] = self._read_archive(name)
            except BadArchiveError as problem:
                if len(self._opened) <= MOST_ARCHIVES + 1:
                    self.problems.append(self._note(name, problem))
            except RefusedArchiveError as refused:
                self.problems.append(refused.refusal)
        return self._opened[name]

    def _read_archive(self, name: str) -> Contents:
        if sum(name.startswith(outer + "/") for outer in self._opened) >= MOST_DEPTH:
            raise BadArchiveError("archive-too-deep", MOST_DEPTH)
        if len(self._opened) > MOST_ARCHIVES:
            raise BadArchiveError("too-many-archives", MOST_ARCHIVES)
        raw = self.read(name, self._bytes_left + 1)
        if len(raw) > self._bytes_left:
            raise BadArchiveError("archive-too-large", MOST_ARCHIVE_BYTES)
        self._bytes_left -= len(raw)
        contents = read_students_archive(raw)
        if not raw.startswith(b"PK"):  # a tar is held inflated
            self._bytes_left = max(0, self._bytes_left - contents.size)
        return contents

    def _note(self, name: str, problem: BadArchiveError) -> Note:
        return note(problem.code, file=name, limit=problem.limit, entry=problem.entry, wanted=self._wanted)
