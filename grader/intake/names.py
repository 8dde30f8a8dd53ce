"""What can be told from a file's name alone, and notes that quote such names."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from enum import IntEnum

from grader.core.results import Note
from grader.core.texts import OwnCatalogue
from grader.core.texts import names as plain
from grader.core.texts.decoding import utf8_or
from grader.languages import LANGUAGES

_LITTER = {".ds_store", ".git", "__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r"}
_TEST_STEM = re.compile(r"conftest|tests?|test_.*|.*_tests?", re.IGNORECASE)
_COPY_MARKS = r"(copyof|copiade)?{}(\d|copy|copia)*"
_ANYBODYS = re.compile(
    r"(ep|lab|hw|ex|exercicio|exercise|lista|trabalho|projeto|project|tarefa|atividade|entrega|envio|submission|"
    r"src|codigo|code|python|main|programa|late|atrasado|novapasta|newfolder)\d*"
)
say = OwnCatalogue("intake")


class Likeness(IntEnum):
    """How close a file's name is to one that the assignment accepts, best first."""

    STATED = 0
    ACCEPTED = 1
    NEAR = 2
    OTHER = 3


def readable(name: object) -> str:
    """In NFC, and with the accents of a name that an old Windows archive left undecodable."""
    # Under an ASCII locale even UTF-8 names arrive undecoded.
    return unicodedata.normalize("NFC", utf8_or("cp1252", str(name).encode(errors="surrogateescape")))


def is_litter(name: str) -> bool:
    """Made by a system or a tool, so never anyone's work. `~$` marks Word's lock files."""
    return name.startswith(("._", "~$")) or name.casefold() in _LITTER


def is_junk(name: str) -> bool:
    """Litter, or else hidden or an editor's backup."""
    return name.startswith(".") or name.endswith("~") or is_litter(name)


def suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_any_program(name: str) -> bool:
    """Returns whether it is named as one in any language that can be graded."""
    return any(language.program_name.search(name) for language in LANGUAGES.values())


def is_typed_in(name: str) -> bool:
    """Where the layouts put the text that a student typed into Moodle or Canvas."""
    return re.fullmatch(r"(onlinetext/[^/]+|onlinetext|textoonline|text)\.html", name) is not None


def stem(name: str) -> str:
    base = posixpath.basename(name)
    for language in LANGUAGES.values():
        if ending := language.program_name.search(base):
            return base[: ending.start()]
    return posixpath.splitext(base)[0]


def is_test(name: str) -> bool:
    return _TEST_STEM.fullmatch(stem(name)) is not None


def letters(name: str) -> str:
    """The stem without capitals, accents, spaces or punctuation."""
    return plain.letters(readable(stem(name)))


def likeness(name: str, accepted: tuple[str, ...]) -> Likeness:
    base = readable(posixpath.basename(name))
    if base in accepted:
        return Likeness.STATED if base == accepted[0] else Likeness.ACCEPTED
    near = any(re.fullmatch(_COPY_MARKS.format(letters(wanted)), letters(name)) for wanted in accepted)
    return Likeness.NEAR if near else Likeness.OTHER


def note(code: str, /, **slots: str | int) -> Note:
    return Note(code, say(code, **{key: readable(value) for key, value in slots.items()}))


def names_nobody(name: str, wanted: tuple[str, ...]) -> bool:
    """Returns whether a folder or a file is called after the work, so that anybody's might be."""
    return bool(_ANYBODYS.fullmatch(letters(f"{name}.py"))) or likeness(f"{name}.py", wanted) < Likeness.OTHER
