"""One file becomes Python source, or the reason why it is not."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass

from grader.core.results import Note, SourceFile
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.intake.handin import Wanted
from grader.intake.names import is_typed_in, readable
from grader.intake.notes import note
from grader.intake.program import formats, indentation, notebooks, pasted
from grader.intake.program.syntax import parses
from grader.intake.program.text import program_text
from grader.intake.sources.files import Files

_SIGNATURE_BYTES = 65536  # enough to recognise a format, however low the size limit is
_MARKUP = 6  # bytes of HTML for one of code, as in &nbsp;


@dataclass(frozen=True)
class Program:
    source: SourceFile
    notes: tuple[Note, ...] = ()
    review: tuple[Note, ...] = ()


def read_program(files: Files, name: str, wanted: Wanted, folder: str = "") -> Program | Note:
    """Reads `folder + name` and calls it `name`. A note is a refusal."""
    # An even number of bytes, or UTF-16 would be cut in the middle of a letter.
    raw = files.read(folder + name, max(2 * wanted.source_bytes, _SIGNATURE_BYTES))
    if formats.is_notebook(raw):
        return _read_notebook(files.read(folder + name, notebooks.MOST_BYTES + 1), name, wanted)
    if is_typed_in(folder + name) and (program := _read_pasted(files, folder + name, wanted)):
        return program
    text, notes = program_text(raw, name)
    refusal = formats.by_signature(raw) or _refusal_of_text(name, text)
    if not refusal and len(raw) > wanted.source_bytes:
        refusal = "source-too-large"
    if refusal:
        return note(refusal, file=name, wanted=wanted.files[0], limit=wanted.source_bytes)

    review = []
    if readings := indentation.readings(text):
        width, text = readings[0]
        notes.append(note("mixed-tabs", file=name, width=width))
        if len(readings) > 1:
            review.append(note("ambiguous-tabs", file=name, width=width, other=readings[1][0]))
    source = SourceFile(readable(name), text, hashlib.sha256(raw).hexdigest())
    return Program(source, tuple(notes), tuple(review))


def _read_pasted(files: Files, name: str, wanted: Wanted) -> Program | None:
    raw = files.read(name, _MARKUP * wanted.source_bytes + 1)
    text = pasted.code_of(with_plain_line_ends(decode(raw)[0]))
    if text is None or len(raw) > _MARKUP * wanted.source_bytes or len(text.encode()) > wanted.source_bytes:
        return None
    source = SourceFile(wanted.files[0], text, hashlib.sha256(raw).hexdigest())
    review = () if parses(text) else (note("pasted-broken"),)
    return Program(source, (note("pasted", wanted=wanted.files[0]),), review)


def _read_notebook(raw: bytes, name: str, wanted: Wanted) -> Program | Note:
    if len(raw) > notebooks.MOST_BYTES:
        return note("source-too-large", file=name, wanted=wanted.files[0], limit=notebooks.MOST_BYTES)
    code = notebooks.code_of(decode(raw)[0])
    if code is None:
        return note("notebook", file=name, wanted=wanted.files[0])
    text, cells = code
    if len(text.encode()) > wanted.source_bytes:
        return note("source-too-large", file=name, wanted=wanted.files[0], limit=wanted.source_bytes)
    return Program(SourceFile(readable(name), text, hashlib.sha256(raw).hexdigest(), cells))


def _refusal_of_text(name: str, text: str) -> str | None:
    """The content decides: a program that was merely given another extension is still a program."""
    found, named = formats.by_text(text), formats.by_name(name)
    if found == "binary-file" and named != "other-language":
        return named or found
    if found or not named:
        return found
    return None if "(" in text and parses(text) else named
