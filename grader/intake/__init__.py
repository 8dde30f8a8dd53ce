"""Paths become submissions. Nothing here runs a student's code or changes an input."""

from grader.intake.handin import Handin, Intake, Wanted
from grader.intake.layouts.one_student import file_beside, files_beside, has_wanted_name, single_handin
from grader.intake.layouts.whole_class import find_handins
from grader.intake.program.submission import Reader, open_handin, open_repaired

__all__ = [
    "Handin",
    "Intake",
    "Reader",
    "Wanted",
    "file_beside",
    "files_beside",
    "find_handins",
    "has_wanted_name",
    "open_handin",
    "open_repaired",
    "single_handin",
]
