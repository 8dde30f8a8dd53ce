"""Which of a student's files is the program to grade."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass

from grader.core.results import Note
from grader.intake import names
from grader.intake.handin import Wanted
from grader.intake.names import Likeness, note
from grader.intake.program import formats
from grader.intake.program.companions import find_companions
from grader.intake.program.source import Decoded, read_program
from grader.intake.sources.files import Files
from grader.languages import LANGUAGES
from grader.languages.python.syntax import count_defined

MOST_CANDIDATES = 200  # files read in search of the entry, likeliest names first


@dataclass(frozen=True)
class _Candidate:
    name: str
    likeness: Likeness
    program: Decoded | None  # None if it is refused or cannot be read
    functions: int

    @property
    def text(self) -> str:
        return self.program.source.text.strip() if self.program else ""


def possible_entries(listed: list[str], wanted: Wanted) -> tuple[list[str], list[str]]:
    """Likeliest names first: all but tests, and those of them that may hold a program's text."""
    possible = [name for name in listed if not names.is_test(name) or name in wanted.files]
    possible.sort(key=lambda name: (names.likeness(name, wanted.files), not wanted.is_program(name)))
    return possible, [
        name
        for name in possible
        if wanted.is_program(name) or names.suffix(name) in ("", ".txt") or names.is_typed_in(name)
    ]


def choose_entry(files: Files, listed: list[str], wanted: Wanted) -> tuple[str | None, list[Note]]:
    """The entry, if any file could be it, and the doubts about that choice."""
    possible, texts = possible_entries(listed, wanted)
    review = [note("too-many-files")] if len(texts) > MOST_CANDIDATES else []
    examined = (_examine(files, name, wanted) for name in texts[:MOST_CANDIDATES])
    candidates = sorted(filter(None, examined), key=lambda candidate: _rank(candidate, wanted))
    if not candidates:
        # A document is chosen only so that its refusal can say what it is.
        documents = sorted(filter(formats.by_name, possible), key=names.is_typed_in)
        return next(iter(documents), None), review

    chosen = candidates[0]
    if not chosen.text:  # an empty or unusable file with the right name must not hide the real program
        chosen = next((other for other in candidates if other.functions), chosen)
    rivals = [other for other in candidates if other is not chosen]
    rival = next((other for other in rivals if _could_be_entry(other, chosen, files, wanted)), None)
    if rival:
        review.append(note("ambiguous-entry", chosen=chosen.name, other=rival.name))
    return chosen.name, review


def _examine(files: Files, name: str, wanted: Wanted) -> _Candidate | None:
    likeness = names.likeness(name, wanted.files)
    try:
        read = read_program(files, name, wanted)
    except OSError:
        if likeness < Likeness.OTHER:
            raise
        read = None  # raised again if this turns out to be the entry
    program = read if isinstance(read, Decoded) else None
    functions = count_defined(program.source.text, wanted.functions) if program else 0
    is_meant = likeness < Likeness.OTHER or names.is_typed_in(name)
    if wanted.is_program(name) or functions or (is_meant and is_code(program)):
        return _Candidate(name, likeness, program, functions)
    return None


def is_code(program: Decoded | None) -> bool:
    return program is not None and bool(
        LANGUAGES[program.source.language].sign_of_code.search(program.source.text)
    )


def _rank(candidate: _Candidate, wanted: Wanted) -> tuple[Likeness, bool, int, bool, int, bool, int, str]:
    letters = names.letters(candidate.name)
    suggestive = letters == "main" or any(names.letters(name) in letters for name in wanted.files)
    depth = candidate.name.count("/")
    return (
        candidate.likeness,
        names.is_typed_in(candidate.name),
        # Of two files with the very name asked for, the deeper one is usually an old copy.
        depth if candidate.likeness < Likeness.NEAR else -candidate.functions,
        not candidate.text,
        -candidate.functions if candidate.likeness < Likeness.NEAR else depth,
        not suggestive,
        -len(candidate.text),
        candidate.name,
    )


def _could_be_entry(other: _Candidate, chosen: _Candidate, files: Files, wanted: Wanted) -> bool:
    if other.program and other.text == chosen.text:
        return False
    if chosen.likeness < Likeness.NEAR and chosen.text and names.suffix(other.name) == ".ipynb":
        return False  # the program was exported from it
    if _imports(chosen, other, files, wanted):
        return False
    if other.likeness < Likeness.OTHER:
        return bool(other.text) or other.likeness < chosen.likeness or other.program is None
    if chosen.likeness < Likeness.OTHER:
        return other.functions > chosen.functions
    if other.program is None:
        return True
    rivals_in_content = other.functions > 0 or (chosen.functions == 0 and bool(other.text))
    return rivals_in_content or _imports(other, chosen, files, wanted)


def _imports(importer: _Candidate, module: _Candidate, files: Files, wanted: Wanted) -> bool:
    if importer.program is None or not module.name.startswith(posixpath.dirname(importer.name)):
        return False
    return module.name in find_companions(files, importer.name, importer.program, wanted).modules
