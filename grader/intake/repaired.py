"""A file that the teacher repaired, graded in place of the student's entry."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path

from grader.core.results import Submission
from grader.intake.handin import Handin, Wanted
from grader.intake.program.submission import open_handin
from grader.intake.sources.files import Part
from grader.intake.sources.places import OnDisk


def open_repaired(handin: Handin, wanted: Wanted, file: Path, original: Submission) -> Submission:
    """It takes the original's place, so the student's own modules and data are still beside it."""
    folder, name = posixpath.split(original.found_as)
    if not name or posixpath.splitext(name)[1].lower() != file.suffix.lower():
        name = file.name
    name = posixpath.join(folder, name)
    mended = replace(handin, parts=(Part(OnDisk(file, "file"), name), *handin.parts), entry=name, instead="")
    return replace(open_handin(mended, wanted), found_as=original.found_as, original=original)
