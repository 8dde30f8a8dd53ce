"""One file becomes Python source, or the reason why it is not."""

from __future__ import annotations

import ast
import hashlib
import re
import tokenize
from dataclasses import dataclass

from grader.core.results import Note, SourceFile
from grader.core.texts.decoding import decode, with_plain_line_ends
from grader.core.texts.parsing import parse
from grader.intake.handin import Wanted
from grader.intake.names import is_typed_in, note, readable
from grader.intake.program import formats
from grader.intake.program.syntax import parses
from grader.intake.sources.files import Files

_SIGNATURE_BYTES = 65536  # enough to recognise a format, however low the size limit is
_MARKUP = 6  # bytes of HTML for one of code, as in &nbsp;
_NOTEBOOK_BYTES = 20_000_000  # of the file, which is mostly pictures; the code has the usual limit
_TAB_WIDTHS = (8, 4)
_CODING_LINE = re.compile(r"\A(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", re.ASCII)


@dataclass(frozen=True)
class Decoded:
    source: SourceFile
    notes: tuple[Note, ...] = ()
    review: tuple[Note, ...] = ()


def read_program(files: Files, name: str, wanted: Wanted, folder: str = "") -> Decoded | Note:
    """Reads `folder + name` and calls it `name`. A note is a refusal."""
    # An even number of bytes, or UTF-16 would be cut in the middle of a letter.
    raw = files.read(folder + name, max(2 * wanted.source_bytes, _SIGNATURE_BYTES))
    if formats.is_notebook(raw):
        return _read_notebook(files.read(folder + name, _NOTEBOOK_BYTES + 1), name, wanted)
    if is_typed_in(folder + name) and (program := _read_pasted(files, folder + name, wanted)):
        return program
    text, notes = _program_text(raw, name)
    refusal = formats.by_signature(raw) or _refusal_of_text(name, text)
    if not refusal and len(raw) > wanted.source_bytes:
        refusal = "source-too-large"
    if refusal:
        return note(refusal, file=name, wanted=wanted.files[0], limit=wanted.source_bytes)

    review = []
    if readings := _tab_readings(text):
        width, text = readings[0]
        notes.append(note("mixed-tabs", file=name, width=width))
        if len(readings) > 1:
            review.append(note("ambiguous-tabs", file=name, width=width, other=readings[1][0]))
    source = SourceFile(readable(name), text, hashlib.sha256(raw).hexdigest())
    return Decoded(source, tuple(notes), tuple(review))


def _read_pasted(files: Files, name: str, wanted: Wanted) -> Decoded | None:
    raw = files.read(name, _MARKUP * wanted.source_bytes + 1)
    text = formats.pasted_code(with_plain_line_ends(decode(raw)[0]))
    if text is None or len(raw) > _MARKUP * wanted.source_bytes or len(text.encode()) > wanted.source_bytes:
        return None
    source = SourceFile(wanted.files[0], text, hashlib.sha256(raw).hexdigest())
    review = () if parses(text) else (note("pasted-broken"),)
    return Decoded(source, (note("pasted", wanted=wanted.files[0]),), review)


def _read_notebook(raw: bytes, name: str, wanted: Wanted) -> Decoded | Note:
    if len(raw) > _NOTEBOOK_BYTES:
        return note("source-too-large", file=name, wanted=wanted.files[0], limit=_NOTEBOOK_BYTES)
    code = formats.notebook_code(decode(raw)[0])
    if code is None:
        return note("notebook", file=name, wanted=wanted.files[0])
    text, cells = code
    if len(text.encode()) > wanted.source_bytes:
        return note("source-too-large", file=name, wanted=wanted.files[0], limit=wanted.source_bytes)
    return Decoded(SourceFile(readable(name), text, hashlib.sha256(raw).hexdigest(), cells))


def _refusal_of_text(name: str, text: str) -> str | None:
    """The content decides: a program that was merely given another extension is still a program."""
    found, named = formats.by_text(text), formats.by_name(name)
    if found == "binary-file" and named != "other-language":
        return named or found
    if found or not named:
        return found
    return None if "(" in text and parses(text) else named


def _program_text(raw: bytes, file: str) -> tuple[str, list[Note]]:
    """The text as its author saw it, with a note if plain Python would refuse or garble it."""
    text, encoding = decode(raw)
    text = with_plain_line_ends(text)
    line = _CODING_LINE.match(text)
    advice = None
    if encoding in ("UTF-16", "UTF-32"):
        advice = "saved-as-utf-16"
    elif line:
        declared = _as_declared(raw)
        # Text in another encoding is hardly ever valid UTF-8, so only such bytes outrank the coding line.
        if encoding != "UTF-8" and _CODING_LINE.match(declared):
            text = declared
        if text != declared:
            advice = "wrong-coding-line"
    elif encoding != "UTF-8":
        advice = "saved-as-cp1252"
    return _declaring_utf8(text), [note(advice, file=file, encoding=encoding)] if advice else []


def _as_declared(raw: bytes) -> str:
    """Empty if Python would refuse it."""
    # tokenize, unlike Python itself, stumbles on an accent beside the coding line.
    lines = (line.decode(errors="replace").encode() for line in raw.splitlines())
    try:
        text = raw.decode(tokenize.detect_encoding(lines.__next__)[0])
        text.encode()  # an escaping codec can make half a character
    except (SyntaxError, LookupError, ValueError):
        return ""
    return with_plain_line_ends(text).rstrip("\x1a")


def _declaring_utf8(text: str) -> str:
    """So that the text means the same when it is saved again."""
    line = _CODING_LINE.match(text)
    if line and line[1].lower() != "utf-8":
        return text[: line.start(1)] + "utf-8" + text[line.end(1) :]
    return text


def _tab_readings(text: str) -> list[tuple[int, str]]:
    """Each different program that a tab width makes of a text whose indentation Python refuses."""
    if "\t" not in text or not isinstance(parse(text), IndentationError):
        return []
    lines = text.split("\n")
    found: list[tuple[int, str]] = []
    shapes = []
    for width in _TAB_WIDTHS:
        expanded = [_expand(line, width) for line in lines]
        tree = parse("\n".join(expanded))
        if isinstance(tree, Exception) or _shape(tree) in shapes:
            continue
        shapes.append(_shape(tree))
        for node in ast.walk(tree):
            # Inside a string of several lines a tab is content, not indentation.
            if isinstance(node, ast.Constant | ast.JoinedStr):
                expanded[node.lineno : node.end_lineno] = lines[node.lineno : node.end_lineno]
        found.append((width, "\n".join(expanded)))
    return found


def _expand(line: str, width: int) -> str:
    code = line.lstrip(" \t")
    return line[: len(line) - len(code)].expandtabs(width) + code


def _shape(tree: ast.Module) -> set[tuple[int, int]]:
    """The line of each statement with the line of the one that holds it."""
    return {
        (child.lineno, getattr(parent, "lineno", 0))
        for parent in ast.walk(tree)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.stmt)
    }
