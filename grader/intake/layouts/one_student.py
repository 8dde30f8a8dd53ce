"""One student's work: at a path that the user named, or next to a kit."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.core.errors import InputError, explain
from grader.intake.handin import Handin, Wanted
from grader.intake.layouts import owners, paths
from grader.intake.layouts.label import platform_handins
from grader.intake.names import Likeness, is_junk, likeness, readable, suffix
from grader.intake.sources.archives import is_archive
from grader.intake.sources.files import Files, Part
from grader.intake.sources.places import Listing, OnDisk, Place


def single_handin(path: Path, wanted: Wanted) -> Handin:
    """A file, whatever its name, or a folder or archive in which to find the entry."""
    with paths.explained(path):
        if member := _inside_archive(path, wanted):
            return _with_siblings(member, path, wanted)
        if not paths.is_folder(path):
            return _with_siblings(owners.named_file(path, wanted), path, wanted)
        folder = OnDisk(path, "folder")
        if not Listing().add(folder):
            raise InputError(explain("download.no-program", path=readable(path), wanted=wanted.files[0]))
    return Handin(readable(folder.name), readable(folder.name), (Part(folder),))


def _inside_archive(path: Path, wanted: Wanted) -> Handin | None:
    """Reports name a file as `class.zip/ana/ep1.py`, so such a path can be checked again."""
    archive = next((place for place in path.parents if is_archive(place.name) and place.is_file()), None)
    if archive is None:
        return None
    entry = readable(path.relative_to(archive).as_posix())
    parts: tuple[Part, ...] = (Part(OnDisk(archive, "file").as_download()),)
    if suffix(archive.name) != ".zip":
        parts, entry = owners.named_file(archive, wanted).parts, f"{archive.name}/{entry}"
    if not Files(parts, wanted.files[0]).has(entry):
        return None
    return replace(owners.file_handin(path.name, parts, wanted), entry=entry)


def _with_siblings(handin: Handin, path: Path, wanted: Wanted) -> Handin:
    """A file in a flat download is checked with its owner's other files, as it was graded."""
    name = readable(path.name)
    if handin.entry is None or name in wanted.files:
        return handin
    if not platform_handins([OnDisk(path, "file")], wanted)[0]:  # most names are no platform's
        return handin
    folder = _folder_at(path.parent)
    if folder is None:
        return handin
    for owner in platform_handins(folder.inside(), wanted)[0]:
        for part in owner.parts:
            if len(owner.parts) > 1 and part.place.kind == "file" and readable(part.place.name) == name:
                # The name may fit a platform's pattern by chance, so plain neighbours stay within reach.
                return replace(handin, parts=owner.parts + handin.parts, entry=part.shown)
    return handin


def _folder_at(path: Path) -> Place | None:
    """On disk or inside a zip, which itself counts as a folder."""
    found: Place | None = OnDisk(path, "folder" if path.is_dir() else "file")
    if not path.exists():
        outer = _folder_at(path.parent)
        found = outer.below(readable(path.name)) if outer else None
    if found is None or found.kind == "folder":
        return found
    return found.as_download() if suffix(found.name) == ".zip" else None


def file_beside(folder: Path, wanted: Wanted) -> Path | None:
    """The best name, and among equals the one saved last; or the only program there. Subfolders are not searched."""
    programs = _programs_in(folder, wanted)
    best = min(
        programs, key=lambda path: (likeness(path.name, wanted.files), -path.stat().st_mtime), default=None
    )
    return best if best and (len(programs) == 1 or has_wanted_name(best, wanted)) else None


def files_beside(folder: Path, wanted: Wanted, most: int) -> Handin | None:
    """A list's programs. Among more than `most`, as in a folder of downloads, unknown ones are never run."""
    programs = _programs_in(folder, wanted)
    parts = []
    for path in programs:
        file = OnDisk(path, "file")
        if len(programs) <= most or has_wanted_name(path, wanted) or owners.defines_functions(file, wanted):
            parts.append(Part(file, path.name))
    name = readable(folder.resolve().name)
    return Handin(name, name, (*parts, Part(OnDisk(folder, "folder"), use="unlisted"))) if parts else None


def _programs_in(folder: Path, wanted: Wanted) -> list[Path]:
    named = [
        path for path in sorted(folder.iterdir()) if wanted.is_program(path.name) and not is_junk(path.name)
    ]
    return [path for path in named if path.is_file()]


def has_wanted_name(path: Path, wanted: Wanted) -> bool:
    return likeness(path.name, wanted.files) < Likeness.OTHER
