"""A handin is read into a submission."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from grader.errors import InputError
from grader.intake.handin import Handin, Wanted
from grader.intake.names import Likeness, is_python, likeness, readable
from grader.intake.notes import note
from grader.intake.program.companions import find_companions
from grader.intake.program.entry import choose_entry
from grader.intake.program.source import read_program
from grader.intake.sources.archives import BadArchiveError
from grader.intake.sources.files import Files, RefusedArchiveError, damaged_download
from grader.results import Note, Submission
from grader.texts.names import first_few

_NAMES_SHOWN = 5


def open_handin(handin: Handin, wanted: Wanted, entry: str | None = None) -> Submission:
    """`entry` names the file to grade, relative to the handin. An unreadable file raises OSError."""
    files = Files(handin.parts, wanted.files[0])
    try:
        submission = _find_and_open(handin, files, wanted, entry)
    except RefusedArchiveError as refused:
        return Submission(refusal=refused.args[0], review=refused.args)
    except BadArchiveError:
        raise damaged_download(handin.parts[0].place.path) from None
    # The program may be in what was not opened, so the instructor always hears of it.
    unread = files.problems
    if handin.instead and submission.entry is None:
        unread = [*unread, note(handin.instead, file=handin.name, wanted=wanted.files[0])]
    refusal = submission.refusal
    is_vague = refusal is None or refusal.code in ("no-program", "web-page")
    if submission.entry is None and unread and (files.problems or is_vague):
        refusal = unread[0]
    return replace(submission, refusal=refusal, review=tuple(dict.fromkeys((*unread, *submission.review))))


def _find_and_open(handin: Handin, files: Files, wanted: Wanted, entry: str | None) -> Submission:
    if entry is not None:
        return _open(files, _named_entry(handin, files, entry), wanted)
    if handin.entry is not None:
        return _open(files, handin.entry, wanted)

    listing = files.listing()
    chosen, review = choose_entry(files, listing.names, wanted)
    if not listing.complete:
        review.append(note("too-many-files"))
    for link in listing.links:
        if chosen is None or is_python(link):
            review.append(note("symbolic-link", file=link))
    if chosen is None:
        found = listing.names + listing.links
        shown = first_few(found, _NAMES_SHOWN)
        refusal = note("no-program", found=shown, wanted=wanted.files[0]) if found else None
        return Submission(refusal=refusal, review=tuple(review))

    submission = _open(files, chosen, wanted)
    notes = submission.notes
    if submission.entry and likeness(chosen, wanted.files) > Likeness.ACCEPTED:
        notes = (note("other-file-name", file=chosen, wanted=wanted.files[0]), *notes)
    return replace(submission, notes=notes, review=tuple(dict.fromkeys((*review, *submission.review))))


def _named_entry(handin: Handin, files: Files, entry: str) -> str:
    name = posixpath.normpath(entry.replace("\\", "/"))
    if files.has(name):
        return name
    for listed in files.listing().names:
        if readable(listed) == readable(name):
            return listed
    raise InputError(f"{handin.id} handed in no file called {readable(entry)}: name one of their files.")


def _open(files: Files, entry: str, wanted: Wanted) -> Submission:
    base = posixpath.basename(entry)
    path = str(files.place(entry).path)
    if not path.isprintable():  # bytes that are not text could not be written to a report
        path = readable(path)
    program = read_program(files, base, wanted, folder=entry.removesuffix(base))
    if isinstance(program, Note):
        return Submission(path=path, refusal=program)

    companions = find_companions(files, entry, program, wanted)
    modules = sorted(companions.modules.values(), key=lambda module: module.source.name)
    notes = [] if program.source.text.strip() else [note("empty-file", file=base)]
    review = companions.review
    for read in (program, *modules):
        notes += read.notes
        review += read.review
    return Submission(
        entry=program.source,
        path=path,
        modules=tuple(module.source for module in modules),
        data=tuple(sorted(companions.data.items())),
        notes=tuple(notes),
        review=tuple(review),
    )
