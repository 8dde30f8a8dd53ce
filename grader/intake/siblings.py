"""A file named in a flat download is checked with its owner's other files, as it was graded."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from grader.intake import names, sorting
from grader.intake.entries import DiskEntry, Entry, ZipEntry
from grader.intake.gathered import Gathered, Part
from grader.intake.handin import Handin, Wanted
from grader.intake.layouts import PLATFORMS


def with_siblings(handin: Handin, path: Path, wanted: Wanted) -> Handin:
    name = names.readable(path.name)
    if handin.entry is None or name in wanted.files or not any(read([name], wanted) for read in PLATFORMS):
        return handin
    folder = _folder_at(path.parent)
    for owner in sorting.platform_handins(folder.inside(), wanted)[0] if folder else ():
        parts = owner.files.parts if isinstance(owner.files, Gathered) else ()
        own = next((part for part in parts if names.readable(part.stored or "") == name), None)
        if own and len(parts) > 1:
            # The name may fit a platform's pattern by chance, so plain neighbours stay within reach.
            return replace(handin, files=Gathered((*parts, Part(handin.files, ""))), entry=own.shown)
    return handin


def _folder_at(path: Path) -> Entry | None:
    """On disk or inside a zip, which itself counts as a folder."""
    found: Entry | None = DiskEntry(path.resolve() if path.is_symlink() else path, None)
    if not path.exists():
        outer = _folder_at(path.parent)
        entries = outer.inside() if outer else []
        found = next((e for e in entries if names.readable(e.name) == names.readable(path.name)), None)
    if found is None or found.kind == "folder":
        return found
    return ZipEntry(found.as_download()) if names.suffix(found.name) == ".zip" else None
