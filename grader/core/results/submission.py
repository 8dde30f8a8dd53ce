"""What one student handed in, ready to be judged."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path

from grader.core.texts import Text


@dataclass(frozen=True)
class Note:
    """A remark about a submission: a stable `code` for programs and a sentence for people."""

    code: str
    text: Text
    section: str = ""  # in a list, the exercise that it is about
    at_desk: Text | None = None  # in place of a text that says what to type
    place: str = ""  # of the entry that is in doubt, among the overrides


@dataclass(frozen=True)
class SavedFile:
    """A file that was handed in, held in memory. To the intake it is like one on disk."""

    name: str  # within the handin
    path: Path  # where it was read
    content: bytes = b""
    kind: str = "file"  # or "link", for one that is seen and never opened
    other_name: str = ""  # what it may have been called before the platform numbered it
    error: str = ""  # why it could not be read

    def read(self, most: int) -> bytes:
        if self.error:
            raise OSError(self.error)
        return self.content[:most]


@dataclass(frozen=True)
class SourceFile:
    """A program's file, decoded as its author meant it, with `\\n` line ends."""

    name: str  # relative to the entry's folder, with forward slashes
    text: str
    sha256: str  # of the bytes that were handed in
    cells: tuple[int, ...] = ()  # of a notebook: the line at which each code cell starts
    language: str = "python"  # the key of its `Language`

    def cell_of(self, line: int) -> tuple[int, int] | None:
        """The cell, and the line within it."""
        cell = bisect_right(self.cells, line)
        return (cell, line - self.cells[cell - 1] + 1) if cell else None


@dataclass(frozen=True)
class Submission:
    """With neither an `entry` nor a `refusal`, nothing was handed in."""

    entry: SourceFile | None = None
    path: str = ""  # the entry, as a command run from the grader's working folder would name it
    modules: tuple[SourceFile, ...] = ()  # the student's own modules that the entry imports
    data: tuple[tuple[str, bytes], ...] = ()  # small files beside the entry, which it may open
    refusal: Note | None = None  # why there is nothing to run: a Word file, a file too large
    notes: tuple[Note, ...] = ()  # advice for the student
    review: tuple[Note, ...] = ()  # doubts for the instructor
    found_as: str = field(default="", compare=False)  # the entry's name within the handin
    original: Submission | None = None  # what the student handed in, if this is the teacher's repair of it

    @property
    def absent(self) -> bool:
        return self.entry is None and self.refusal is None

    @property
    def sources(self) -> tuple[SourceFile, ...]:
        return (self.entry, *self.modules) if self.entry else ()
