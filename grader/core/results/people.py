"""Who is in the class, and whose each piece of work is."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from grader.core.results.submission import Note

Platform = str  # such as "moodle" or "canvas"; empty for plain folders


@dataclass(frozen=True)
class Origin:
    """What a platform's download says about one handin."""

    platform: Platform = ""
    number: str = ""  # Moodle's participant or group number, or Canvas's user id
    late: bool = False  # Canvas says only this, and no time
    submitted: str = ""  # when it came in, as ISO 8601, where the download itself says so
    attachment: str = ""  # Canvas's id of one of its files, by which a page is sent back
    is_anonymous: bool = False  # the platform hides whose it is


@dataclass(frozen=True)
class Work:
    id: str
    name: str
    origin: Origin = Origin()


@dataclass(frozen=True)
class Person:
    """A row of a roster or of a platform's sheet."""

    name: str
    keys: tuple[str, ...] = ()  # e-mail, login, student number
    team: str = ""
    number: str = ""  # on the platform, as in Origin
    submitted: str = ""  # when the platform says that the work came in, in its own words
    status: str = ""
    due: str = ""  # this and the extension are also in the platform's words
    extension: str = ""
    is_locked: bool = False  # the platform takes no new mark
    columns: tuple[tuple[str, str], ...] = ()  # the roster's other cells by heading, such as ("Turma", "A")


@dataclass(frozen=True)
class Enrolment:
    """A row of the gradebook: a person with or without work, or work that matches nobody."""

    id: str
    name: str
    person: Person | None = None
    work: Work | None = None  # the members of a team have the same
    review: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """The teacher's own Moodle worksheet or Canvas gradebook, cell by cell, ready to be filled in."""

    platform: Platform
    rows: tuple[tuple[str, ...], ...]  # the header first
    people: tuple[tuple[int, Person], ...]  # each with the index of their row
    grade_column: int
    comment_column: int | None = None
    maximum: Decimal | None = None
    decimal_mark: str = "."
    language: str = "en"  # of the platform's own labels

    @property
    def key(self) -> str:
        """With a person's number it names one mark: Moodle numbers people anew for each assignment."""
        if self.platform != "canvas":
            return self.platform
        return "canvas " + self.rows[0][self.grade_column].rpartition("(")[2].rstrip(")")
