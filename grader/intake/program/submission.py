"""A handin is read into a submission."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.results import Note, SavedFile, Submission
from grader.core.texts.names import first_few
from grader.intake.handin import Handin, Wanted
from grader.intake.names import Likeness, is_typed_in, likeness, note, readable
from grader.intake.program.companions import find_companions
from grader.intake.program.entry import MOST_CANDIDATES, choose_entry, is_code, possible_entries
from grader.intake.program.formats import by_name
from grader.intake.program.source import read_program
from grader.intake.sources.archives import BadArchiveError
from grader.intake.sources.files import Files, Part, RefusedArchiveError, damaged_download
from grader.intake.sources.places import Listing, OnDisk, Place
from grader.languages import LANGUAGES
from grader.languages.python.syntax import count_defined

_NAMES_SHOWN = 5


def open_handin(handin: Handin, wanted: Wanted, entry: str | None = None) -> Submission:
    return Reader(handin, wanted).submission(wanted, entry)


def open_repaired(handin: Handin, wanted: Wanted, file: Path, original: Submission) -> Submission:
    """It takes the original's place, so the student's own modules and data are still beside it."""
    folder, name = posixpath.split(original.found_as)
    if not name or posixpath.splitext(name)[1].lower() != file.suffix.lower():
        name = file.name
    name = posixpath.join(folder, name)
    mended = replace(handin, parts=(Part(OnDisk(file, "file"), name), *handin.parts), entry=name, instead="")
    return replace(open_handin(mended, wanted), found_as=original.found_as, original=original)


class Reader:
    """One handin's files, opened once for any number of exercises. An unreadable file raises OSError."""

    def __init__(self, handin: Handin, wanted: Wanted) -> None:
        self._handin, self._wanted = handin, wanted
        self._files = Files(handin.parts, wanted.files[0])

    @cached_property
    def _listing(self) -> Listing:
        if self._handin.entry is not None:
            listing = Listing()
            listing.names.append(self._handin.entry)
            return listing
        try:
            listing = self._files.listing()
        except BadArchiveError:
            raise damaged_download(self._handin.parts[0].place.path) from None
        listing.complete &= self._handin.is_complete
        return listing

    @property
    def names(self) -> list[str]:
        return self._listing.names

    @property
    def path(self) -> str:
        """Of the work as a whole, where it has one."""
        listed = [part for part in self._handin.parts if part.use == "listed"]
        return self._handin.path or (readable(listed[0].place.path) if len(listed) == 1 else "")

    @cached_property
    def programs(self) -> dict[str, str]:
        """The text of each file that could be an entry."""
        found = {}
        texts = possible_entries(self.names, self._wanted)[1] if self._handin.entry is None else self.names
        # A beginner may keep a function and its tests in one file, and call it test_.
        tests = [
            name
            for name in self.names
            if self._wanted.is_program(name) and name not in texts and self._wanted.is_list
        ]
        for name in [*texts, *tests][:MOST_CANDIDATES]:
            with suppress(RefusedArchiveError, BadArchiveError, OSError):  # raised again if it is chosen
                program = read_program(self._files, name, self._wanted)
                if isinstance(program, Note):
                    continue
                text = program.source.text
                is_loose_code = (
                    self._wanted.is_list
                    and is_code(program)
                    and LANGUAGES[program.source.language].parses(text)
                )
                is_plain = name not in tests and (self._wanted.is_program(name) or is_loose_code)
                if is_plain or count_defined(text, self._wanted.functions):
                    found[name] = text
        return found

    @property
    def documents(self) -> list[str]:
        """The other files that may hold an answer, though not one that can be run."""
        possible = possible_entries(self.names, self._wanted)[0]
        return [
            name
            for name in possible
            if name not in self.programs and (self._wanted.is_program(name) or by_name(name))
        ]

    @property
    def asked_for(self) -> dict[str, Place | SavedFile]:
        """The files that have been looked up and found, by name."""
        return self._files.found

    def hashes(self) -> set[str]:
        """Returns the SHA-256 of each file that can be read as a program."""
        programs = (read_program(self._files, name, self._wanted) for name in self.programs)
        return {program.source.sha256 for program in programs if not isinstance(program, Note)}

    def doubts(self) -> list[Note]:
        """About what was not opened. The program may be there, so the instructor always hears of it."""
        listing = self._listing
        review = [] if listing.complete else [note("too-many-files")]
        review += [
            note("symbolic-link", file=link) for link in listing.links if self._wanted.is_program(link)
        ]
        return [*self._files.problems, *review]

    def best_of(self, names: list[str], wanted: Wanted) -> Submission:
        """The likeliest of these files. One that is alone is taken, whatever it holds."""
        return self._guarded(partial(self._choose, names, wanted, len(names) == 1))

    def submission(self, wanted: Wanted, entry: str | None = None) -> Submission:
        """The handin as one program. `entry` names the file to grade, relative to the handin."""
        handin = self._handin
        submission = self._guarded(partial(self._find, wanted, entry))
        unread = self._files.problems
        if handin.instead and submission.entry is None:
            unread = [*unread, note(handin.instead, file=handin.name, wanted=wanted.files[0])]
        refusal = submission.refusal
        is_vague = refusal is None or refusal.code in ("no-program", "web-page")
        if submission.entry is None and unread and (self._files.problems or is_vague):
            refusal = unread[0]
        return replace(
            submission, refusal=refusal, review=tuple(dict.fromkeys((*unread, *submission.review)))
        )

    def _guarded(self, read: Callable[[], Submission]) -> Submission:
        try:
            return read()
        except RefusedArchiveError as refused:
            return Submission(refusal=refused.args[0], review=refused.args)
        except BadArchiveError:
            raise damaged_download(self._handin.parts[0].place.path) from None

    def _find(self, wanted: Wanted, entry: str | None) -> Submission:
        if entry is not None:
            return _open(self._files, _named_entry(self._handin, self._files, entry), wanted)
        if self._handin.entry is not None:
            return _open(self._files, self._handin.entry, wanted)
        submission = self._choose(self.names, wanted)
        review = [*submission.review, *self.doubts()]
        found = self.names + self._listing.links
        if submission.absent and found:
            review += [note("symbolic-link", file=link) for link in self._listing.links]
            refusal = note("no-program", found=first_few(found, _NAMES_SHOWN), wanted=wanted.files[0])
            submission = replace(submission, refusal=refusal)
        return replace(submission, review=tuple(review))

    def _choose(self, names: list[str], wanted: Wanted, any_file: bool = False) -> Submission:
        chosen, review = (names[0], []) if any_file else choose_entry(self._files, names, wanted)
        if chosen is None:
            return Submission(review=tuple(review))
        submission = _open(self._files, chosen, wanted)
        notes = submission.notes
        is_misnamed = likeness(chosen, wanted.files) > Likeness.ACCEPTED and self._handin.entry is None
        is_a_notebook = chosen.lower().endswith(".ipynb")  # of which the assignment knows no name
        if submission.entry and is_misnamed and not is_a_notebook and not is_typed_in(chosen):
            notes = (note("other-file-name", file=chosen, wanted=wanted.files[0]), *notes)
        return replace(submission, notes=notes, review=tuple(dict.fromkeys((*review, *submission.review))))


def _named_entry(handin: Handin, files: Files, entry: str) -> str:
    name = posixpath.normpath(entry.replace("\\", "/"))
    if files.has(name):
        return name
    for listed in files.listing().names:
        if readable(listed) == readable(name):
            return listed
    raise InputError(explain("download.no-such-file", id=handin.id, file=readable(entry)))


def _open(files: Files, entry: str, wanted: Wanted) -> Submission:
    base = posixpath.basename(entry)
    path = str(files.place(entry).path)
    if not path.isprintable():  # bytes that are not text could not be written to a report
        path = readable(path)
    program = read_program(files, base, wanted, folder=entry.removesuffix(base))
    if isinstance(program, Note):
        return Submission(path=path, refusal=program, found_as=entry)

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
        found_as=entry,
    )
