"""Who is in the class, and whose each piece of work is."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from decimal import Decimal

from grader.core.results.submission import Note

Platform = str  # such as "moodle" or "canvas"; empty for plain folders


@dataclass(frozen=True)
class Origin:
    """What a platform's download says about one handin."""

    platform: Platform = ""
    number: str = ""  # Moodle's participant or group number, or Canvas's user id
    late: bool | None = None  # where the platform says this in place of a time, as Canvas does
    submitted: str = ""  # when it came in, as ISO 8601, where the download itself says so
    attachment: str = ""  # Canvas's id of one of its files, by which a page is sent back
    is_anonymous: bool = False  # the platform hides whose it is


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
    is_late: bool = False  # by the platform's own due date
    columns: tuple[tuple[str, str], ...] = ()  # the roster's other cells by heading, such as ("Turma", "A")
    id: str = ""  # that the platform's download gives their work


@dataclass(frozen=True)
class Work:
    """All that was handed in under one name: a student's or a team's attempts."""

    id: str
    name: str
    origin: Origin = Origin()
    members: tuple[Person, ...] = ()  # where the download names them
    input: int = 0  # the last input that brought an attempt of it; they are numbered as they come
    has_files: bool = True  # False if an earlier version left only its mark


@dataclass(frozen=True)
class Attempt:
    """One version of a piece of work, without its files."""

    id: int
    work: Work
    digest: str  # of the files' names and contents; empty if the folder has only some of them
    submitted: str  # when it came in, in the platform's words; empty if that is not known
    collected: str  # when the grader first read it, as ISO 8601
    last_input: int  # the last one that held it
    earlier_mark: Decimal | None = None  # what it was given, if the folder has none of its files
    was_provisional: bool = False
    earlier_hashes: tuple[str, ...] = ()  # of the files that were graded, if it has not all of them
    is_withdrawn: bool = False  # the teacher gave it by mistake


@dataclass(frozen=True)
class Enrolment:
    """A row of the gradebook: a person with or without work, or work that matches nobody."""

    id: str
    name: str
    person: Person | None = None
    work: Work | None = None  # the members of a team have the same
    review: tuple[Note, ...] = ()
    aliases: tuple[str, ...] = ()  # other ids by which an override may name this row
    earlier_works: tuple[str, ...] = ()  # the ids of what they handed in before, under other names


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
    assignment: str = ""  # its id, where people keep one number through a course
    decimals: int = 2  # to which the platform rounds the marks that it exports
    groups_under_a_member: bool = False  # a group's files have its name, and one member's number
    address: str = ""  # if it was read from the platform itself, where marks then go without it

    @property
    def digest(self) -> str:
        """Tells this download of the sheet from one that says anything else."""
        return hashlib.sha256(ascii(self.rows).encode()).hexdigest()[:16]

    def key_of(self, person: Person) -> str:
        """Returns a name for that person's mark, which every download of this sheet shares."""
        return self.key_of_number(person.number)

    def key_of_number(self, number: str) -> str:
        return f"{self.platform} {self.assignment}".strip() + f":{number}"


@dataclass(frozen=True)
class SentMark:
    """A mark that was put in an upload."""

    mark: Decimal
    sheet: str  # a digest of the sheet that the upload was made from
    at: str = ""  # as ISO 8601
    is_confirmed: bool = False  # a later sheet has shown it
