"""The handins of a class, however many folders and zips were put around it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.core.results import Note
from grader.intake import names
from grader.intake.handin import Handin, Intake, Wanted
from grader.intake.layouts import owners, paths
from grader.intake.layouts.label import platform_handins
from grader.intake.names import note
from grader.intake.program import formats
from grader.intake.sources.archives import BadArchiveError, is_archive
from grader.intake.sources.files import Part
from grader.intake.sources.places import Listing, OnDisk, Place

MOST_WRAPPERS = 4  # folders or zips around the class
_NUMBERED_EXERCISE = re.compile(r"(ex|exe|exer|exerc|exercicio|exercise|q|questao|question)\d{1,2}[a-z]?")


@dataclass(frozen=True)
class _Level:
    """One folder, taken as the class."""

    folder: Place
    named: list[Handin]  # by a platform
    work: list[Place]
    ignored: list[tuple[str, Note]]


def find_handins(path: Path, wanted: Wanted, skip: Path | None = None) -> Intake:
    """A class's folder or zip, in any known layout. `skip` is the output folder, which may lie inside."""
    with paths.explained(path):
        top: Place
        if paths.is_folder(path):
            top = OnDisk(path, "folder", Path(os.path.realpath(skip)) if skip else None)
        elif names.suffix(path.name) == ".zip":
            top = _top_of(OnDisk(path, "file"))
        elif formats.by_name(path.name) in ("archive", "closed-archive"):
            raise InputError(
                explain("download.not-zip", path=names.readable(path)),
                in_terminal=f"{names.readable(path)} is not a zip: unpack it and name the folder.",
            )
        else:
            handin = owners.named_file(path, wanted)
            if path.name in wanted.files and path.parent.name:  # its folder is all that can say whose it is
                handin = replace(handin, name=names.readable(path.parent.name))
            return Intake((handin,))
        level = _sort(top, wanted)
        if not level.named and (_is_one_students(level, wanted) or _is_one_program(level, wanted)):
            name = names.readable(top.name or path.name)
            return Intake((Handin(name, name, (Part(top),)),))
        level = _unwrapped(level, wanted, MOST_WRAPPERS) or level
        copies = [entry for entry in level.work if level.named and _is_download(entry, wanted)]
        plain = owners.plain_handins(
            level.folder, [entry for entry in level.work if entry not in copies], wanted
        )
    handins = level.named + owners.with_distinct_ids(plain, {handin.id for handin in level.named})
    handins.sort(key=lambda handin: (handin.id, handin.origin.submitted))
    if not handins:
        raise InputError(explain("download.empty", path=names.readable(path)))
    ignored = level.ignored + [_ignored(entry, "another-download") for entry in copies]
    return Intake(tuple(handins), tuple(ignored))


def _top_of(download: Place) -> Place:
    top = download.as_download()
    if escaping := top.contents().escaping:
        raise BadArchiveError("archive-escapes", entry=escaping[0])
    return top


def _sort(folder: Place, wanted: Wanted) -> _Level:
    entries = folder.inside()
    named, others = platform_handins([e for e in entries if not names.is_junk(e.name)], wanted)
    level = _Level(folder, named, [], [_ignored(e, "hidden") for e in entries if names.is_junk(e.name)])
    for entry in others:
        if reason := owners.why_ignored(entry, wanted):
            level.ignored.append(_ignored(entry, reason))
        else:
            level.work.append(entry)
    return level


def _ignored(entry: Place, reason: str) -> tuple[str, Note]:
    return names.readable(entry.name), note(reason, file=entry.name)


def _sort_inside(entry: Place, wanted: Wanted) -> _Level | None:
    try:
        if entry.kind == "folder":
            return _sort(entry, wanted)
        return _sort(_top_of(entry), wanted) if names.suffix(entry.name) == ".zip" else None
    except (BadArchiveError, OSError):
        return None  # then it is one student's, whose row says what is wrong


def _is_download(entry: Place, wanted: Wanted) -> bool:
    inner = _sort_inside(entry, wanted)
    return inner is not None and len(inner.named) > 1


def _unwrapped(level: _Level, wanted: Wanted, most: int) -> _Level | None:
    """The class within a lone folder or zip, unless that is the work of a class of one."""
    if level.named or len(level.work) != 1 or not most:
        return None
    inner = _sort_inside(level.work[0], wanted)
    if inner and not _is_class(inner, wanted):
        inner = _unwrapped(inner, wanted, most - 1)
    return replace(inner, ignored=level.ignored + inner.ignored) if inner else None


def _is_class(level: _Level, wanted: Wanted) -> bool:
    if level.named:
        return True
    if _is_one_students(level, wanted):
        return False
    loose = [entry for entry in level.work if entry.kind == "file" and wanted.is_program(entry.name)]
    is_asked_for = any(names.likeness(entry.name, wanted.files) < names.Likeness.OTHER for entry in loose)
    if is_asked_for and not _are_collected(level, loose, wanted):
        return False
    packed = sum(_holds_programs(entry, wanted) for entry in level.work)
    programs = sum(not wanted.functions or owners.defines_functions(entry, wanted) for entry in loose)
    # Two loose programs on disk are as likely a student's draft and final version.
    return packed + programs >= (3 if loose and isinstance(level.folder, OnDisk) else 2)


def _are_collected(level: _Level, loose: list[Place], wanted: Wanted) -> bool:
    """A form adds its sender to a file's name, and a shared folder's zip numbers the files of one name."""
    for entry in loose:
        stem = names.stem(names.readable(entry.name))
        if " - " in stem and names.likeness(entry.name, wanted.files) == names.Likeness.OTHER:
            return True
        if re.search(r"\(\d+\)$", stem) and not isinstance(level.folder, OnDisk):
            return True
    return False


def _is_one_students(level: _Level, wanted: Wanted) -> bool:
    """Most of its entries are named as a list's exercises are, rather than as people."""
    exercises = 0
    for entry in level.work if wanted.is_list else ():
        is_named = names.likeness(entry.name, wanted.files) < names.Likeness.OTHER
        exercises += is_named or bool(_NUMBERED_EXERCISE.fullmatch(names.letters(entry.name)))
    return 2 * exercises > len(level.work)


def _is_one_program(level: _Level, wanted: Wanted) -> bool:
    """It has the file that the statement asks for, and beside it nothing that could be a classmate's."""
    if len(level.work) == 1 and names.names_nobody(level.work[0].name, wanted.files):
        inner = _sort_inside(level.work[0], wanted)  # as in ana.zip/ep1/
        if inner and not inner.named:
            return _is_one_program(inner, wanted)
    others = [
        entry for entry in level.work if names.likeness(entry.name, wanted.files) > names.Likeness.ACCEPTED
    ]
    if len(others) != len(level.work) - 1 or any(_holds_programs(entry, wanted) for entry in others):
        return False
    programs = [entry for entry in others if wanted.is_program(entry.name)]
    return not any(not wanted.functions or owners.defines_functions(entry, wanted) for entry in programs)


def _holds_programs(entry: Place, wanted: Wanted) -> bool:
    if entry.kind != "folder":
        return is_archive(entry.name)
    listing = Listing()
    try:
        listing.add(entry)
    except OSError:
        return True
    return any(
        is_archive(name) or (wanted.is_program(name) and not names.is_test(name)) for name in listing.names
    )
