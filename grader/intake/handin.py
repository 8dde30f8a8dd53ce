"""What an assignment asks for, and what was found before anything is read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from grader.core.results import Note, Origin, Person
from grader.intake.sources.files import Part
from grader.languages import PYTHON, language_of
from grader.languages.language import Language


@dataclass(frozen=True)
class Wanted:
    files: tuple[str, ...]  # accepted names for the entry; the first is the one in the statement
    functions: tuple[str, ...]
    source_bytes: int
    is_list: bool = False  # then a student hands in several programs

    @cached_property
    def languages(self) -> tuple[Language, ...]:
        """A list may have several."""
        return tuple(dict.fromkeys(filter(None, map(language_of, self.files)))) or (PYTHON,)

    def is_program(self, name: str) -> bool:
        return any(language.program_name.search(name) for language in self.languages)

    def language_for(self, name: str) -> Language:
        """Returns the one in which to read that file."""
        return next((one for one in self.languages if one.program_name.search(name)), self.languages[0])


@dataclass(frozen=True)
class Handin:
    """One student's files, unread, so that thousands can be held and sent to other processes."""

    id: str
    name: str
    parts: tuple[Part, ...]
    entry: str | None = None  # known in advance when the work is a single file
    origin: Origin = Origin()  # noqa: RUF009 (frozen)
    instead: str = ""  # "online-text" or "link", if the platform also holds something typed in
    members: tuple[Person, ...] = ()  # who handed it in, where the download names them
    path: str = ""  # of the work as a whole, once it is saved
    is_complete: bool = True  # False if it was too large to save whole


@dataclass(frozen=True)
class Intake:
    handins: tuple[Handin, ...]  # sorted by id; a student's attempts share one, and the oldest comes first
    ignored: tuple[tuple[str, Note], ...] = ()  # what is nobody's work, by name, with the reason
