"""Finds a student's program next to the kit."""

from __future__ import annotations

from pathlib import Path

from grader.intake.handin import Wanted
from grader.intake.names import Likeness, is_junk, is_python, likeness


def file_beside(folder: Path, wanted: Wanted) -> Path | None:
    """The best name, and among equals the one saved last; or the only program there. Subfolders are not searched."""
    programs = [
        path
        for path in folder.iterdir()
        if is_python(path.name) and not is_junk(path.name) and path.is_file()
    ]
    best = min(
        programs, key=lambda path: (likeness(path.name, wanted.files), -path.stat().st_mtime), default=None
    )
    return best if best and (len(programs) == 1 or has_wanted_name(best, wanted)) else None


def has_wanted_name(path: Path, wanted: Wanted) -> bool:
    return likeness(path.name, wanted.files) < Likeness.OTHER
