"""A path becomes handins: whose work is there, and what is nobody's."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import InputError
from grader.intake import formats, names, sorting
from grader.intake.archives import BadArchiveError, is_archive
from grader.intake.entries import DiskEntry, Entry, ZipEntry
from grader.intake.files import Folder, NamedFile
from grader.intake.handin import Handin, Intake, Wanted
from grader.intake.notes import note
from grader.intake.siblings import with_siblings
from grader.intake.unpacked import Unpacked
from grader.intake.zipped import Download, Zipped
from grader.results import Note

MOST_WRAPPERS = 4  # folders or zips around the class
_BAD_DOWNLOAD = {
    "archive-corrupt": "is damaged, incomplete or not a zip: download it again",
    "archive-encrypted": "is protected by a password: unpack it and name the folder",
    "archive-too-many": "has more than {limit} entries: unpack it and name the folder",
    "archive-escapes": "has an entry that points outside it ({entry}): download it again, or remove that entry",
}


@dataclass(frozen=True)
class _Level:
    """One folder, taken as the class."""

    folder: Entry
    named: list[Handin]  # by a platform
    work: list[Entry]
    ignored: list[tuple[str, Note]]


def find_handins(path: Path, wanted: Wanted, skip: Path | None = None) -> Intake:
    """A class's folder or zip, in any known layout. `skip` is the output folder, which may lie inside."""
    with _explained(path):
        top: Entry
        if _is_folder(path):
            top = DiskEntry(path, Path(os.path.realpath(skip)) if skip else None)
        elif names.suffix(path.name) == ".zip":
            top = _top_of(Download(path))
        elif formats.by_name(path.name) in ("archive", "closed-archive"):
            raise InputError(f"{_shown(path)} is not a zip: unpack it and name the folder.")
        else:
            return Intake((_named_file(path),))
        level = _sort(top, wanted)
        level = _unwrapped(level, wanted, MOST_WRAPPERS) or level
        copies = [entry for entry in level.work if level.named and _is_download(entry, wanted)]
        handins = [(handin, handin.id) for handin in level.named]
        handins += sorting.plain_handins(level.folder, [entry for entry in level.work if entry not in copies])
    if not handins:
        raise InputError(
            f"There is nothing to grade in {_shown(path)}: "
            "it should hold one folder or one Python file for each student."
        )
    ignored = level.ignored + [_ignored(entry, "another-download") for entry in copies]
    return Intake(sorting.with_distinct_ids(handins), tuple(ignored))


def single_handin(path: Path, wanted: Wanted) -> Handin:
    """One student's work: a file, whatever its name, or a folder or archive in which to find the entry."""
    with _explained(path):
        if member := _inside_archive(path, wanted):
            return with_siblings(member, path, wanted)
        if not _is_folder(path):
            return with_siblings(_named_file(path), path, wanted)
        name = names.readable(os.path.basename(os.path.abspath(path)))
        handin = Handin(name, name, Folder(path))
        listing = handin.files.listing()
    if not listing.names and not listing.links:
        raise InputError(f"There is nothing to check in {_shown(path)}: it should hold {wanted.files[0]}.")
    return handin


def _inside_archive(path: Path, wanted: Wanted) -> Handin | None:
    """Reports name a file as `class.zip/ana/ep1.py`, so such a path can be checked again."""
    archive = next((place for place in path.parents if is_archive(place.name) and place.is_file()), None)
    if archive is None:
        return None
    entry = names.readable(path.relative_to(archive).as_posix())
    files: Zipped | NamedFile = Zipped(Download(archive), "")
    if names.suffix(archive.name) != ".zip":
        files, entry = NamedFile(archive.parent, archive.name), f"{archive.name}/{entry}"
    if not Unpacked(files, wanted.files[0]).has(entry):
        return None
    return replace(sorting.file_handin(path.name, files), entry=entry)


def _top_of(download: Download) -> ZipEntry:
    if escaping := download.contents().escaping:
        raise BadArchiveError("archive-escapes", entry=escaping[0])
    return ZipEntry(download)


def _sort(folder: Entry, wanted: Wanted) -> _Level:
    entries = folder.inside()
    named, others = sorting.platform_handins([e for e in entries if not names.is_junk(e.name)], wanted)
    level = _Level(folder, named, [], [_ignored(e, "hidden") for e in entries if names.is_junk(e.name)])
    for entry in others:
        if reason := sorting.why_ignored(entry, wanted):
            level.ignored.append(_ignored(entry, reason))
        else:
            level.work.append(entry)
    return level


def _ignored(entry: Entry, reason: str) -> tuple[str, Note]:
    return names.readable(entry.name), note(reason, file=entry.name)


def _sort_inside(entry: Entry, wanted: Wanted) -> _Level | None:
    try:
        if entry.kind == "folder":
            return _sort(entry, wanted)
        return _sort(_top_of(entry.as_download()), wanted) if names.suffix(entry.name) == ".zip" else None
    except (BadArchiveError, OSError):
        return None  # then it is one student's, whose row says what is wrong


def _is_download(entry: Entry, wanted: Wanted) -> bool:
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
    loose = [entry for entry in level.work if entry.kind == "file" and names.is_python(entry.name)]
    if any(names.likeness(entry.name, wanted.files) < names.Likeness.OTHER for entry in loose):
        return False
    packed = sum(map(_holds_programs, level.work))
    programs = sum(not wanted.functions or sorting.defines_functions(entry, wanted) for entry in loose)
    # Two loose programs on disk are as likely a student's draft and final version.
    return packed + programs >= (3 if loose and isinstance(level.folder, DiskEntry) else 2)


def _holds_programs(entry: Entry) -> bool:
    if entry.kind != "folder":
        return is_archive(entry.name)
    try:
        inside = entry.files().listing().names
    except OSError:
        return True
    return any(is_archive(name) or (names.is_python(name) and not names.is_test(name)) for name in inside)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BadArchiveError as bad:
        advice = _BAD_DOWNLOAD[bad.code].format(limit=bad.limit, entry=repr(bad.entry))
        raise InputError(f"{_shown(path)} {advice}.") from None
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{_shown(path)} does not exist: check the path.") from None
    except OSError as problem:
        place = _shown(problem.filename or path)
        raise InputError(f"{place} cannot be read: {problem.strerror}.") from None


def _shown(path: Path | str) -> str:
    return names.readable(str(path))


def _is_folder(path: Path) -> bool:
    mode = path.stat().st_mode
    if not stat.S_ISDIR(mode) and not stat.S_ISREG(mode):
        raise InputError(f"{_shown(path)} is neither a file nor a folder: name a saved program.")
    return stat.S_ISDIR(mode)


def _named_file(path: Path) -> Handin:
    return sorting.file_handin(path.name, NamedFile(path.parent, path.name))
